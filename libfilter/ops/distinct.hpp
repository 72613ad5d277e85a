#pragma once

#include <span>
#include <vector>

#include "libfilter/ops/key_table.hpp"
#include "libfilter/ops/sorter.hpp"

namespace filter {

// Counts the distinct values of each of many groups, exactly, within a budget.
class DistinctCounter {
 public:
  explicit DistinctCounter(Budget budget) : memory_(budget.memory / 2), overflow_(budget.share(2)) {}

  // Needs a value that is not null. Any thread may call this one.
  static Key key_of(uint32_t group, Value value, Arena& arena);

  void add(std::span<const Key> keys);

  // After the last add().
  uint64_t count(uint32_t group);

  // Beyond the budget: for each group.
  size_t memory() const { return counts_.capacity() * sizeof(uint64_t); }

 private:
  void count_one(const Key& key);

  size_t memory_;
  KeyTable table_;
  Sorter overflow_;  // the keys that came when the table was full
  std::vector<uint64_t> counts_;
};

}  // namespace filter
