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

  // For values that are not null. There is one group for all, or one for each. Any thread may call this one.
  static void make_keys(std::span<const uint32_t> groups, std::span<const Value> values, std::span<Key> keys,
                        Arena& arena);

  // Calls visit(position, is_known) for each key. One that is not known may still have come before.
  template <typename Visit>
  void add(std::span<const Key> keys, Visit visit) {
    table_.number(keys, memory_, [&](size_t i, uint32_t number, bool is_new) {
      if (is_new) count_one(keys[i]);
      if (number == KeyTable::absent) put_aside(keys[i]);
      visit(i, !is_new && number != KeyTable::absent);
    });
  }

  // After the last add().
  uint64_t count(uint32_t group);

  // Beyond the budget: for each group.
  size_t memory() const { return counts_.capacity() * sizeof(uint64_t); }

 private:
  void count_one(const Key& key);
  void put_aside(const Key& key);

  size_t memory_;
  KeyTable table_;
  Sorter overflow_;  // the keys that came when the table was full
  std::vector<uint64_t> counts_;
};

}  // namespace filter
