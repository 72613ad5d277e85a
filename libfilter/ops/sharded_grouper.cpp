#include "libfilter/ops/sharded_grouper.hpp"

#include <algorithm>

namespace filter {
namespace {

// Dividing the rows costs about as much as two threads gain by it. And a table grows in large steps, so with
// a small budget several would spill sooner than one.
size_t shard_count(size_t key_fields, Budget budget) {
  if (key_fields == 0 || budget.threads <= 2) return 1;
  return std::clamp<size_t>(std::min(budget.threads, budget.memory / (256 << 20)), 1, 16);
}

}  // namespace

ShardedGrouper::ShardedGrouper(size_t key_fields, const std::vector<Aggregation>& aggregations,
                               Budget budget) {
  const size_t count = shard_count(key_fields, budget);
  shards_.reserve(count);
  while (shards_.size() < count)
    shards_.push_back(std::make_unique<Grouper>(key_fields, aggregations, budget.share(count)));
}

void ShardedGrouper::add(const Grouper::Input& input, const Grouper::InOrder& in_order) {
  const size_t count = shards_.size();
  if (count == 1) return shards_[0]->add(input, in_order);

  // By the high bits of the hash, as a table goes by the low ones.
  Arena arena;
  const size_t size = input.keys.size();
  const std::span<uint32_t> lists = arena.array<uint32_t>(count * size);
  std::vector<uint32_t*> ends;
  ends.reserve(count);
  for (size_t shard = 0; shard < count; ++shard) ends.push_back(lists.data() + shard * size);
  for (uint32_t row = 0; row < size; ++row) *ends[input.keys[row].hash * count >> 32]++ = row;

  Arena copies;
  for (size_t shard = 0; shard < count; ++shard) {
    const std::span<const uint32_t> rows(lists.data() + shard * size, ends[shard]);
    const auto picked = [&]<typename Element>(const Element* all) {
      const std::span<Element> some = copies.array<Element>(rows.size());
      std::ranges::transform(rows, some.begin(), [all](uint32_t row) { return all[row]; });
      return some;
    };
    Grouper::Input part = {picked(input.keys.data()),
                           {},
                           [&](size_t i, size_t field) { return input.key_value(rows[i], field); },
                           [&](size_t i) { return input.whence(rows[i]); }};
    for (const Values values : input.arguments)
      part.arguments.push_back(values.is_constant() ? values : Values{picked(values.data).data(), SIZE_MAX});
    shards_[shard]->add(part, in_order);
    copies.clear();
  }
}

bool ShardedGrouper::next(Grouper::Group& group, Arena& arena) {
  if (shards_.size() == 1) return shards_[0]->next(group, arena);
  if (!heads_.empty()) heads_[taken_] = shards_[taken_]->next_serial();
  while (heads_.size() < shards_.size()) heads_.push_back(shards_[heads_.size()]->next_serial());
  taken_ = static_cast<size_t>(std::ranges::min_element(heads_) - heads_.begin());
  return shards_[taken_]->next(group, arena);
}

}  // namespace filter
