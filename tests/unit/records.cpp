#include "tests/unit/records.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "libfilter/driver/run.hpp"
#include "libfilter/record/builder.hpp"

namespace filter {
namespace {

class BatchSink final : public Sink {
 public:
  explicit BatchSink(std::vector<Batch>& batches) : batches_(batches) {}

  void write(Batch& batch, Turn& turn) override {
    turn.wait();
    if (!batch.rows.empty()) batches_.push_back(batch);
  }
  void commit() override {}

 private:
  std::vector<Batch>& batches_;
};

class BatchSource final : public Source {
 public:
  explicit BatchSource(std::vector<Batch> batches) : batches_(std::move(batches)) {}

  Task next() override {
    if (next_ == batches_.size()) return {};
    return [&mine = batches_[next_++]](Batch& batch, Turn& /*turn*/) { batch = std::move(mine); };
  }

 private:
  std::vector<Batch> batches_;
  size_t next_ = 0;
};

std::string content_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace

Block block_of(std::string_view text) {
  Bytes bytes;
  bytes.append(text);
  // Whatever lies behind a block must not be taken for a part of it.
  for (size_t i = 0; i < padding; ++i) bytes.append("\",\n\\]"[i % 5]);
  return {.buffer = bytes.buffer(), .text = bytes.view().substr(0, text.size()), .parts = {}};
}

Batch batch_of(const Table& table) {
  RecordBuilder records;
  for (const Row& row : table) {
    for (size_t i = 0; i < row.size(); ++i) records.add("c" + std::to_string(i), Value::of_text(row[i]));
    records.end_record(records.records());
  }
  Batch batch;
  records.finish(batch);
  return batch;
}

Table table_of(const Batch& batch) {
  Arena arena;
  Table table;
  for (const uint32_t row : batch.rows) {
    Row& cells = table.emplace_back();
    batch.for_each_field(row,
                         [&](uint32_t at) { cells.emplace_back(batch.columns[at].cells.text(row, arena)); });
  }
  return table;
}

std::vector<Batch> batches_of(Stages stages, size_t threads) {
  std::vector<Batch> batches;
  stages.append(std::make_unique<BatchSink>(batches));
  run(stages, {.threads = threads});
  return batches;
}

Table read_all(Stages stages, size_t threads) {
  Table table;
  for (const Batch& batch : batches_of(std::move(stages), threads)) {
    for (Row& row : table_of(batch)) table.push_back(std::move(row));
  }
  return table;
}

std::unique_ptr<Source> source_of(std::vector<Batch> batches) {
  return std::make_unique<BatchSource>(std::move(batches));
}

ScratchFile::ScratchFile(std::string_view content) : path_(testing::TempDir() + "sluice-test-XXXXXX") {
  const Descriptor file(mkstemp(path_.data()));
  if (!file) fail_errno("cannot make", path_);
  write_all(file.get(), content, path_);
}

ScratchFile::~ScratchFile() { unlink(path_.c_str()); }

std::string ScratchFile::content() const { return content_of(path_); }

ScratchFolder::ScratchFolder() : prefix_(testing::TempDir() + "sluice-test-XXXXXX") {
  if (mkdtemp(prefix_.data()) == nullptr) fail_errno("cannot make", prefix_);
  prefix_ += '/';
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(prefix_, ignored);
}

std::string ScratchFolder::content(std::string_view name) const { return content_of(path(name)); }

}  // namespace filter
