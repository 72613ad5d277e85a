#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "libfilter/record/batch.hpp"

namespace filter {

// Makes a new column for a batch of `row_count` rows.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(uint32_t row_count);

  // Rows must ascend. Those left out must not be selected afterwards.
  void set(uint32_t row, Value value) {
    char* const end = write_tagged(bytes_.reserve(tagged_size(value)), value);
    index()[row] = static_cast<uint32_t>(bytes_.size());
    bytes_.advance_to(end);
    index()[row + 1] = static_cast<uint32_t>(bytes_.size());
  }

  // `owner` keeps the cells alive.
  Cells finish(Batch& owner);

 private:
  uint32_t* index() const { return reinterpret_cast<uint32_t*>(bytes_.data()); }

  Bytes bytes_;
};

// A column with one value in every row, whatever their number.
Cells constant_cells(Value value, Batch& owner);

// Makes the columns and shapes of a batch from records that each name their own fields. The caller holds
// the cells' bytes.
class RecordIndexer {
 public:
  RecordIndexer() { clear(); }

  // A cell is [begin, end) in the caller's bytes. A name that the record already has gets a free one.
  void add(std::string_view name, uint32_t begin, uint32_t end) {
    if (!add_expected(name, begin, end)) add_unexpected(name, begin, end);
  }

  // The quick way, for a name that has come at this point in earlier records and has no backslash; so a
  // JSON key can be tried before its escapes are undone.
  bool add_expected(std::string_view name, uint32_t begin, uint32_t end) {
    for (const Step& step : nodes_[node_].steps) {
      if (step.name.size() == name.size() && same_bytes(step.name, name)) {
        take(step.node, step.column, begin, end);
        return true;
      }
    }
    return false;
  }

  // `place` is as in Origin::of_row.
  void end_record(uint64_t place);
  void drop_record();

  size_t records() const { return places_.size(); }

  // Whether the records have so few fields in common that a table of them would be mostly holes.
  bool is_sparse() const { return records() * names_.size() > 8 * cells_.size() + 32768; }

  // Fills in `batch` and starts afresh. `like` gives the cells' data, encoding and style. In `like.data`,
  // the cell [hole, hole) must read as null.
  void finish(Batch& batch, const Cells& like, uint32_t hole);

 private:
  // The records seen so far form a tree: a node stands for a sequence of names.
  struct Step {
    std::string_view name;
    uint32_t node;
    uint32_t column;
  };
  struct Node {
    std::vector<Step> steps;  // the first few; all are in `children_`
    uint32_t shape = UINT32_MAX;
  };
  struct Cell {
    uint32_t column;
    uint32_t begin;
    uint32_t end;
  };

  // Names are short, and these few overlapping loads are much quicker than a call to memcmp.
  static bool same_bytes(std::string_view a, std::string_view b) {
    const size_t size = a.size();
    const auto same = [&]<typename Word>(Word) {
      return load<Word>(a.data()) == load<Word>(b.data()) &&
             load<Word>(a.data() + size - sizeof(Word)) == load<Word>(b.data() + size - sizeof(Word));
    };
    if (size >= 8) return size <= 16 ? same(uint64_t{}) : a == b;
    return size >= 4 ? same(uint32_t{}) : size >= 2 ? same(uint16_t{}) : a == b;
  }

  void take(uint32_t node, uint32_t column, uint32_t begin, uint32_t end) {
    node_ = node;
    last_used_[column] = serial_;
    cells_.push_back({column, begin, end});
  }
  void add_unexpected(std::string_view name, uint32_t begin, uint32_t end);
  uint32_t column_named(std::string_view name);
  void clear();

  Arena arena_;
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, uint32_t> columns_;
  std::vector<uint32_t> last_used_;  // for each column, the serial number of the last record that had it
  std::vector<uint32_t> repeats_;  // for each column, the last suffix that a repeat of it got in that record
  std::vector<Node> nodes_;
  std::unordered_map<uint64_t, uint32_t> children_;  // by node << 32 | column
  std::vector<Cell> cells_;
  std::vector<uint64_t> places_;
  Shapes shapes_;
  size_t record_start_ = 0;
  uint32_t node_ = 0;
  uint32_t serial_ = 1;
};

// Makes batches record by record, out of values.
class RecordBuilder {
 public:
  RecordBuilder() { start(); }

  void add(std::string_view name, Value value) {
    const auto begin = static_cast<uint32_t>(bytes_.size());
    bytes_.advance_to(write_tagged(bytes_.reserve(tagged_size(value)), value));
    indexer_.add(name, begin, static_cast<uint32_t>(bytes_.size() - 1));
  }
  void end_record(uint64_t place) { indexer_.end_record(place); }
  void drop_record() { indexer_.drop_record(); }

  size_t records() const { return indexer_.records(); }
  bool is_sparse() const { return indexer_.is_sparse(); }
  // Whether it is time to finish().
  bool is_full() const { return bytes_.size() >= usual_size || records() >= 16384 || is_sparse(); }

  // Fills in the columns, rows, shapes and places of `batch`, and starts afresh.
  void finish(Batch& batch);

 private:
  static constexpr size_t usual_size = 400 << 10;

  void start();

  Bytes bytes_;
  RecordIndexer indexer_;
};

}  // namespace filter
