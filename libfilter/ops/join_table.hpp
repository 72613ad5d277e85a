#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "libfilter/ops/key_table.hpp"
#include "libfilter/ops/sorter.hpp"

namespace filter {

// The right side of a join. Its items have a grouping key, and a payload that is a serial number and a packed
// row. While it fits in memory, left rows look it up. If it does not, they are put aside too, and both sides
// are sorted and merged.
class JoinTable {
 public:
  explicit JoinTable(Budget budget);

  // Gives the items their serial numbers. In order, one thread at a time.
  void add_right(Items& items);
  void finish_right();

  bool fits() const { return !right_sorter_; }

  // If it fits: the packed rows that have each key, which are then noted as matched. Any number of threads at
  // once.
  using Rows = std::span<const std::string_view>;
  std::vector<Rows> match(std::span<const Key> keys);

  // If it fits: the rows that match() has never given, in order.
  std::vector<std::string_view> unmatched() const;

  // If it fits: a hash of the keys and their rows, whatever the order of the keys.
  uint64_t digest(const std::function<std::vector<uint64_t>(Rows)>& hash_rows) const;

  // If it does not fit. The items are as those of the right side.
  void add_left(Items& items);

  // Calls back for each left item with the payloads of the right ones that have its key, and for each right
  // item whose key no left one has.
  void merge(const std::function<void(Item left, std::span<const std::string> rights)>& on_left,
             const std::function<void(std::string_view right)>& on_unmatched);

 private:
  void give_serials(Items& items);

  Budget budget_;
  uint64_t serial_ = 0;

  Store store_;
  std::vector<Store::Kept> chunks_;
  size_t held_ = 0;
  KeyTable keys_;
  std::vector<uint32_t> key_of_row_;
  LargeVector<std::string_view> rows_;  // those of one key together
  LargeVector<size_t> starts_;          // of each key's rows, and the end
  std::vector<std::atomic<bool>> matched_;

  std::unique_ptr<Sorter> right_sorter_;
  std::unique_ptr<Sorter> left_sorter_;
};

}  // namespace filter
