#include "libfilter/ops/distinct.hpp"

#include "libfilter/ops/sort_key.hpp"

namespace filter {

void DistinctCounter::make_keys(std::span<const uint32_t> groups, std::span<const Value> values,
                                std::span<Key> keys, Arena& arena) {
  for (size_t i = 0; i < values.size(); ++i) {
    const std::string_view text = key_part(values[i], arena);
    char* const start = arena.allocate(sizeof(uint32_t) + text.size());
    copy(store(start, groups[groups.size() == 1 ? 0 : i]), text);
    keys[i] = {start, static_cast<uint32_t>(sizeof(uint32_t) + text.size()), 0};
  }
  // Afterwards, or each hash would wait for the stores that it reads.
  for (Key& key : keys) key = Key::of(key.bytes());
}

void DistinctCounter::put_aside(const Key& key) {
  char* const end = write_grouping_key(overflow_.begin_item(grouping_key_size(key)), key);
  overflow_.end_item(end, end);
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
