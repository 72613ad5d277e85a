#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "libfilter/ops/budget.hpp"
#include "libfilter/ops/runs.hpp"
#include "libfilter/ops/sort_entries.hpp"

namespace filter {

// A stable sort of any number of items, which spills runs to disk past its budget. Everything that can
// outgrow memory does so through this. No key may be the start of another.
//
// Items are added, and then taken; one thread at a time, except where noted.
class Sorter {
 public:
  struct Chunk {
    Store::Kept items;
    std::vector<SortEntry> entries;
  };

  // Some hundreds of kilobytes of items, in order. They are the same whatever the budget.
  struct Slice {
    std::vector<Item> items;
    BufferPtr owner;  // if they came from the disk; otherwise they last as long as the sorter
  };

  explicit Sorter(Budget budget) : budget_(budget), store_(budget.memory) {}

  // The part of adding that any number of threads may do at once.
  Chunk prepare(std::string_view items);
  void add(Chunk chunk);

  // Adds one item, as Items does.
  char* begin_item(size_t most);
  void end_item(const char* key_end, const char* end);

  // Empty at the end.
  Slice next_slice();

  // One item at a time instead. It is valid until peek() is called after pop().
  std::optional<Item> peek();
  void pop() { ++position_; }

 private:
  std::span<SortEntry> entries() const;
  void add_pending();
  void spill();
  void finish();

  Budget budget_;
  Store store_;
  std::optional<Items> pending_;
  std::vector<Store::Kept> chunks_;
  BufferPtr entries_;
  size_t count_ = 0;
  size_t held_ = 0;

  std::unique_ptr<RunFile> file_;
  std::vector<Run> runs_;

  bool finished_ = false;
  size_t taken_ = 0;
  std::optional<RunMerger> merger_;
  Slice slice_;
  size_t position_ = 0;
};

}  // namespace filter
