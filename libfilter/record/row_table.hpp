#pragma once

// Batches of records that all have the same fields.

#include <span>
#include <string>
#include <vector>

#include "libfilter/record/batch.hpp"

namespace filter {

// Writes each record's cells as it comes.
class RowTable {
 public:
  explicit RowTable(std::span<const std::string> names);

  uint32_t rows() const { return static_cast<uint32_t>(places_.size()); }
  bool is_full() const { return cells_.size() >= usual_size || rows() >= 16384; }

  // `place` is as in Origin::of_row.
  void add(std::span<const Value> row, uint64_t place);
  // Quicker, for values from a batch or an arena.
  void add_padded(std::span<const Value> row, uint64_t place);

  Batch finish();

 private:
  static constexpr size_t usual_size = 400 << 10;

  template <auto write>
  void add_with(std::span<const Value> row, uint64_t place);

  std::span<const std::string> names_;
  Bytes cells_{usual_size + usual_size / 4};
  Bytes index_{usual_size};
  std::vector<uint64_t> places_;
};

// Only keeps the values, for a caller that comes by them in order and leaves the writing to other threads.
class KeptRows {
 public:
  bool empty() const { return places_.empty(); }
  bool is_full() const { return values_.size() >= usual_values || arena_.capacity() >= 1 << 20; }

  void add(std::span<const Value> row, uint64_t place) {
    if (empty()) values_.reserve(usual_values + row.size());
    for (const Value value : row) values_.push_back(value.kept_in(arena_));
    places_.push_back(place);
  }

  Batch to_batch(std::span<const std::string> names) const;

 private:
  static constexpr size_t usual_values = 16384;

  std::vector<Value> values_;  // row by row
  std::vector<uint64_t> places_;
  Arena arena_;
};

}  // namespace filter
