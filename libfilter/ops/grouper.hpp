#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "libfilter/ops/accumulator.hpp"
#include "libfilter/ops/file_table.hpp"
#include "libfilter/ops/sorter.hpp"

namespace filter {

// Aggregates by key, and gives the groups in order of first appearance.
//
// When its table is full, the keys in it carry on, and the rows of any others go to a Sorter. Those all
// appeared later, so they follow: aggregated key by key, and sorted back by their first rows. Each group thus
// sees its rows in input order, and the result does not depend on the budget.
class Grouper {
 public:
  // Rows, by position.
  struct Input {
    std::span<const Key> keys;
    std::vector<Values> arguments;  // one for each aggregation
    // These are asked only of a few rows.
    std::function<Value(size_t row, size_t field)> key_value;
    std::function<uint64_t(size_t row)> place;
  };

  // The values of a group's key fields as they first appeared, then its aggregates.
  struct Group {
    std::vector<Value> values;
    uint64_t place = FileTable::nowhere;
  };

  Grouper(size_t key_fields, std::vector<Aggregation> aggregations, Budget budget);
  ~Grouper();

  // In order, one thread at a time.
  void add(const Input& input);

  // After the last add(). The values are valid until the next call, or until `arena` is cleared.
  bool next(Group& group, Arena& arena);

 private:
  class Table;

  void put_aside(const Input& input, size_t row);
  void aggregate_overflow();

  size_t key_fields_;
  std::vector<Aggregation> aggregations_;
  Budget budget_;
  std::unique_ptr<Table> table_;
  std::unique_ptr<Sorter> overflow_;
  std::unique_ptr<Sorter> results_;
  uint64_t serial_ = 0;
};

}  // namespace filter
