#include "libfilter/ops/distinct.hpp"

#include "libfilter/ops/sort_key.hpp"

namespace filter {

Key DistinctCounter::key_of(uint32_t group, Value value, Arena& arena) {
  const std::string_view text = key_part(value, arena);
  char* const start = arena.allocate(sizeof group + text.size());
  return Key::of({start, copy(store(start, group), text)});
}

void DistinctCounter::add(std::span<const Key> keys) {
  table_.number(keys, memory_, [&](size_t i, uint32_t number, bool is_new) {
    if (is_new) count_one(keys[i]);
    if (number != KeyTable::absent) return;
    char* const end = write_grouping_key(overflow_.begin_item(grouping_key_size(keys[i])), keys[i]);
    overflow_.end_item(end, end);
  });
}

uint64_t DistinctCounter::count(uint32_t group) {
  for (std::string previous; const std::optional<Item> item = overflow_.peek(); overflow_.pop()) {
    if (item->key() != previous) count_one(read_grouping_key((previous = item->key()).data()));
  }
  return group < counts_.size() ? counts_[group] : 0;
}

void DistinctCounter::count_one(const Key& key) {
  const auto group = load<uint32_t>(key.data);
  if (group >= counts_.size()) counts_.resize(size_t{group} + 1);
  ++counts_[group];
}

}  // namespace filter
