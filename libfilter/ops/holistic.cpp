#include "libfilter/ops/holistic.hpp"

#include <numeric>

#include "libfilter/base/limits.hpp"
#include "libfilter/expr/functions/arithmetic.hpp"
#include "libfilter/ops/distinct.hpp"
#include "libfilter/ops/packed_value.hpp"
#include "libfilter/ops/sort_key.hpp"
#include "libfilter/record/compare.hpp"

namespace filter {
namespace {

char* write_group(char* to, uint32_t group) { return store(to, __builtin_bswap32(group)); }

// The next item, if it is of this group.
std::optional<Item> peek_in_group(Sorter& sorter, uint32_t group) {
  const std::optional<Item> item = sorter.peek();
  return item && load<uint32_t>(item->key().data()) == __builtin_bswap32(group) ? item : std::nullopt;
}

class CountDistinct final : public Accumulator {
 public:
  explicit CountDistinct(Budget budget) : counter_(budget) {}

  void add(std::span<const uint32_t> groups, size_t /*group_count*/, Values values) override {
    Arena arena;
    std::vector<uint32_t> owners;
    std::vector<Value> present;
    for (size_t i = 0; i < groups.size(); ++i) {
      if (is_null(values[i])) continue;
      owners.push_back(groups[i]);
      present.push_back(values[i]);
    }
    const std::span<Key> keys = arena.array<Key>(present.size());
    DistinctCounter::make_keys(owners, present, keys, arena);
    counter_.add(keys, [](size_t /*position*/, bool /*is_known*/) {});
  }

  Value result(uint32_t group, Arena& /*arena*/) override {
    return Value::of_integer(static_cast<int64_t>(counter_.count(group)));
  }
  size_t memory() const override { return counter_.memory(); }

 private:
  DistinctCounter counter_;
};

// Short decimals are held as they are while they fit, and the one or two that are wanted are picked out of
// them. Any other number, or one too many, sends them all to the sorter.
class Quantile final : public Accumulator {
 public:
  Quantile(Decimal fraction, Budget budget)
      : fraction_(fraction),
        most_held_(std::min<size_t>(budget.memory / (4 * sizeof(Held)), UINT32_MAX)),
        sorter_(budget) {}

  void add(std::span<const uint32_t> groups, size_t group_count, Values values) override {
    Arena arena;
    counts_.resize(group_count);
    for (size_t i = 0; i < groups.size(); ++i) {
      const Value number = as_number(values[i], arena);
      if (!number.is_number()) continue;
      ++counts_[groups[i]];
      if (held_.size() < most_held_ && number.is(Kind::decimal) && number.scale() <= 18) {
        held_.push_back({number.units(), number.scale(), groups[i]});
        continue;
      }
      if (std::exchange(most_held_, 0) > 0) {
        for (const Held& held : std::exchange(held_, {})) sort_in(held.order, held.number());
      }
      sort_in(groups[i], number);
    }
  }

  // Between the two nearest values, in proportion.
  Value result(uint32_t group, Arena& arena) override {
    if (group >= counts_.size() || counts_[group] == 0) return Value::null();
    const auto [below, beyond] = *divide_whole(*multiply(fraction_, {counts_[group] - 1, 0}), {1, 0});
    const auto position = static_cast<int64_t>(below.units);
    const auto [low, high] = held_.empty() ? take_sorted(group, position, arena) : take_held(group, position);
    if (beyond.units == 0) return low;
    Value step = subtract_numbers(high, low, arena);
    if (step.is_number()) step = multiply_numbers(step, Value::of_decimal(beyond, arena), arena);
    if (step.is_exact()) step = Value::of_decimal(reduced(step.decimal()), arena);
    return step.is_number() ? add_numbers(low, step, arena) : step;
  }

  size_t memory() const override { return 2 * counts_.capacity() * sizeof(int64_t); }

 private:
  struct Held {
    int64_t units;
    int scale;
    uint32_t order;  // its group; once those are together, its position, which breaks ties as the sorter does

    Value number() const { return Value::of_integer(units, scale); }
    bool operator<(const Held& other) const {
      const int sign =
          scale == other.scale ? three_way(units, other.units) : compare_numbers(number(), other.number());
      return sign != 0 ? sign < 0 : order < other.order;
    }
  };

  // A group's value at a position in their order, and the next one or null.
  using Neighbours = std::pair<Value, Value>;

  void sort_in(uint32_t group, Value number) {
    char* const key = sorter_.begin_item(sizeof(uint32_t) + longest_sort_key(number) + packed_size(number));
    char* const key_end = write_sort_key_padded(write_group(key, group), number, false);
    sorter_.end_item(key_end, pack_value(key_end, number));
  }

  Neighbours take_sorted(uint32_t group, int64_t wanted, Arena& arena) {
    Neighbours found = {Value::null(), Value::null()};
    for (int64_t position = 0; const std::optional<Item> item = peek_in_group(sorter_, group);
         sorter_.pop(), ++position) {
      const char* payload = item->payload().data();
      if (position == wanted) found.first = as_number(unpack_value(payload), arena);
      if (position == wanted + 1) found.second = as_number(unpack_value(payload), arena);
    }
    return found;
  }

  Neighbours take_held(uint32_t group, int64_t wanted) {
    if (taken_ == 0) bring_groups_together();
    const std::span<Held> own = std::span(held_).subspan(taken_, static_cast<size_t>(counts_[group]));
    taken_ += own.size();
    const auto low = own.begin() + wanted;
    std::nth_element(own.begin(), low, own.end());
    return {low->number(),
            low + 1 == own.end() ? Value::null() : std::min_element(low + 1, own.end())->number()};
  }

  void bring_groups_together() {
    std::vector<uint32_t> next(counts_.size());
    std::exclusive_scan(counts_.begin(), counts_.end(), next.begin(), uint32_t{0});
    for (const Held& held : std::exchange(held_, LargeVector<Held>(held_.size()))) {
      const uint32_t position = next[held.order]++;
      held_[position] = {held.units, held.scale, position};
    }
  }

  Decimal fraction_;
  size_t most_held_;
  LargeVector<Held> held_;
  size_t taken_ = 0;
  Sorter sorter_;
  std::vector<int64_t> counts_;
};

// A group's values end to end: as a list, or as they are.
class Sequence final : public Accumulator {
 public:
  Sequence(bool list, Budget budget) : list_(list), sorter_(budget) {}

  void add(std::span<const uint32_t> groups, size_t /*group_count*/, Values values) override {
    Arena arena;
    std::string json;
    for (size_t i = 0; i < groups.size(); ++i) {
      if (is_null(values[i])) continue;
      if (list_) append_json(json.assign(","), values[i], arena);
      const std::string_view text = list_ ? json : values[i].chars();
      char* const key_end = write_group(sorter_.begin_item(sizeof(uint32_t) + text.size()), groups[i]);
      sorter_.end_item(key_end, copy(key_end, text));
    }
  }

  Value result(uint32_t group, Arena& arena) override {
    std::string text;
    for (; const std::optional<Item> item = peek_in_group(sorter_, group); sorter_.pop()) {
      text += item->payload();
      if (text.size() > limits::record_bytes) return Value::fault("is over 256 MiB, the limit for a record");
    }
    if (list_) text.replace(0, 1, "[").append("]");
    return Value::of_text(arena.copy(text), list_ ? Kind::nested : Kind::text);
  }

  size_t memory() const override { return 0; }

 private:
  bool list_;
  Sorter sorter_;
};

}  // namespace

std::unique_ptr<Accumulator> make_holistic_accumulator(const Aggregation& aggregation, Budget budget) {
  const std::string& function = aggregation.function;
  if (function == "count_distinct") return std::make_unique<CountDistinct>(budget);
  if (function == "median" || function == "quantile")
    return std::make_unique<Quantile>(aggregation.fraction, budget);
  return std::make_unique<Sequence>(function == "list", budget);
}

}  // namespace filter
