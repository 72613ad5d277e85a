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
  struct Whence {
    uint64_t serial = 0;  // ascends with the input
    uint64_t place = FileTable::nowhere;
  };

  // Rows, by position.
  struct Input {
    std::span<const Key> keys;
    std::vector<Values> arguments;  // one for each aggregation
    // These are asked only of a few rows.
    std::function<Value(size_t row, size_t field)> key_value;
    std::function<Whence(size_t row)> whence;
  };

  // The values of a group's key fields as they first appeared, then its aggregates.
  struct Group {
    std::vector<Value> values;
    Whence first;
  };

  Grouper(size_t key_fields, std::vector<Aggregation> aggregations, Budget budget);
  ~Grouper();

  // Runs a section after the same one of all earlier inputs, as Turn::in_order() does.
  using InOrder = std::function<void(const std::function<void()>&)>;

  // Any number of threads at once: one finds its groups while another adds to them.
  void add(const Input& input, const InOrder& in_order);

  // After the last add(). The values are valid until the next call, or until `arena` is cleared.
  bool next(Group& group, Arena& arena);

  // Of the group that next() will give, or UINT64_MAX. It ends the validity of the values, too.
  uint64_t next_serial();

 private:
  class Table;

  void put_aside(const Input& input, size_t row);
  void aggregate_overflow();
  std::optional<Item> peek_result();

  size_t key_fields_;
  std::vector<Aggregation> aggregations_;
  Budget budget_;
  std::unique_ptr<Table> table_;
  std::unique_ptr<Sorter> overflow_;
  std::unique_ptr<Sorter> results_;
};

}  // namespace filter
