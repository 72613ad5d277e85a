#pragma once

// Records in plain containers, and the stages that take a test's records in and out.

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

// Runs a source to its end.
Table read_all(std::unique_ptr<Source> source);

std::unique_ptr<Source> source_of(std::vector<Batch> batches);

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

}  // namespace filter
