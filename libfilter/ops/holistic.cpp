#include "libfilter/ops/holistic.hpp"

#include "libfilter/base/limits.hpp"
#include "libfilter/expr/functions/arithmetic.hpp"
#include "libfilter/ops/distinct.hpp"
#include "libfilter/ops/packed_value.hpp"
#include "libfilter/ops/sort_key.hpp"
#include "libfilter/record/reading.hpp"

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
    std::vector<Key> keys;
    for (size_t i = 0; i < groups.size(); ++i) {
      if (!is_null(values[i])) keys.push_back(DistinctCounter::key_of(groups[i], values[i], arena));
    }
    counter_.add(keys);
  }

  Value result(uint32_t group, Arena& /*arena*/) override {
    return Value::of_integer(static_cast<int64_t>(counter_.count(group)));
  }
  size_t memory() const override { return counter_.memory(); }

 private:
  DistinctCounter counter_;
};

class Quantile final : public Accumulator {
 public:
  Quantile(Decimal fraction, Budget budget) : fraction_(fraction), sorter_(budget) {}

  void add(std::span<const uint32_t> groups, size_t group_count, Values values) override {
    Arena arena;
    counts_.resize(group_count);
    for (size_t i = 0; i < groups.size(); ++i) {
      const Value number = as_number(values[i], arena);
      if (!number.is_number()) continue;
      ++counts_[groups[i]];
      char* const key = sorter_.begin_item(sizeof(uint32_t) + longest_sort_key(number) + packed_size(number));
      char* const key_end = write_sort_key_padded(write_group(key, groups[i]), number, false);
      sorter_.end_item(key_end, pack_value(key_end, number));
    }
  }

  // Between the two nearest values, in proportion.
  Value result(uint32_t group, Arena& arena) override {
    if (group >= counts_.size() || counts_[group] == 0) return Value::null();
    const auto [below, beyond] = *divide_whole(*multiply(fraction_, {counts_[group] - 1, 0}), {1, 0});
    Value low = Value::null();
    Value high = Value::null();
    for (int64_t position = 0; const std::optional<Item> item = peek_in_group(sorter_, group);
         sorter_.pop(), ++position) {
      const char* payload = item->payload().data();
      if (position == below.units) low = as_number(unpack_value(payload), arena);
      if (position == below.units + 1) high = as_number(unpack_value(payload), arena);
    }
    if (beyond.units == 0) return low;
    Value step = subtract_numbers(high, low, arena);
    if (step.is_number()) step = multiply_numbers(step, Value::of_decimal(beyond, arena), arena);
    if (step.is_exact()) step = Value::of_decimal(reduced(step.decimal()), arena);
    return step.is_number() ? add_numbers(low, step, arena) : step;
  }

  size_t memory() const override { return 2 * counts_.capacity() * sizeof(int64_t); }

 private:
  Decimal fraction_;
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
