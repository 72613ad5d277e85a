#pragma once

// Records in plain containers, and the stages that take a test's records in and out.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/formats/text_source.hpp"

namespace filter {

using Row = std::vector<std::string>;
using Table = std::vector<Row>;

// A copy with the padding that the scans need.
Block block_of(std::string_view text);

// Each cell is text, under the names c0, c1...
Batch batch_of(const Table& table);

// The text of each selected record's cells.
Table table_of(const Batch& batch);

// These run a source and any filters to the end.
std::vector<Batch> batches_of(Stages stages, size_t threads = 3);
Table read_all(Stages stages, size_t threads = 3);

std::unique_ptr<Source> source_of(std::vector<Batch> batches);

// The turn of the only thread. What is emitted goes to `next`.
class LoneTurn : public Turn {
 public:
  explicit LoneTurn(std::function<void(Batch&)> next = {}) : next_(std::move(next)) {}
  virtual ~LoneTurn() = default;

  void wait() override {}
  void in_order(const std::function<void()>& section) override { section(); }
  void emit(Batch& batch) override { next_(batch); }
  void satisfied() override {}
  void note(std::string_view /*text*/) override {}

 private:
  std::function<void(Batch&)> next_;
};

// A file that goes with this object.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view content = {});
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  const std::string& path() const { return path_; }
  std::string content() const;

 private:
  std::string path_;
};

// A folder that goes with this object, with all that is in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(std::string_view name = {}) const { return prefix_ + std::string(name); }
  std::string content(std::string_view name) const;

 private:
  std::string prefix_;
};

}  // namespace filter
