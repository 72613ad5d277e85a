#include "libfilter/ops/accumulator.hpp"

#include <cmath>

#include "libfilter/expr/functions/sum.hpp"
#include "libfilter/ops/holistic.hpp"
#include "libfilter/ops/large_vector.hpp"
#include "libfilter/record/compare.hpp"
#include "libfilter/record/kept_value.hpp"

namespace filter {
namespace {

// Each of these is the state for one group. add() returns the bytes that it has newly taken from the heap.

struct Count {
  int64_t count = 0;
  size_t add(Value /*any*/, Arena& /*arena*/) {
    ++count;
    return 0;
  }
  Value result(Arena& /*arena*/) const { return Value::of_integer(count); }
};

template <bool mean>
struct Total {
  Sum sum;
  size_t add(Value value, Arena& arena) {
    sum.add(as_number(value, arena));
    return 0;
  }
  Value result(Arena& arena) const { return mean ? sum.mean(arena) : sum.total(arena); }
};

// Welford's way, which does not lose a small spread among large values.
struct Deviation {
  double count = 0;
  double mean = 0;
  double squares = 0;
  size_t add(Value value, Arena& arena) {
    const double x = as_number(value, arena).real();
    const double step = x - mean;
    mean += step / ++count;
    squares += step * (x - mean);
    return 0;
  }
  Value result(Arena& /*arena*/) const {
    return count < 2 ? Value::null() : Value::of_real(std::sqrt(squares / (count - 1)));
  }
};

template <bool last>
struct Edge {
  KeptValue kept;
  size_t add(Value value, Arena& /*arena*/) { return last || !kept.is_set() ? kept.set(value) : 0; }
  Value result(Arena& /*arena*/) const { return kept.get(); }
};

template <bool greatest>
struct Best {
  Extreme<greatest> extreme;
  size_t add(Value value, Arena& arena) { return extreme.offer(value, as_found_padded(value, arena), arena); }
  Value result(Arena& /*arena*/) const { return extreme.value(); }
};

template <typename State>
class StatePerGroup final : public Accumulator {
 public:
  void add(std::span<const uint32_t> groups, size_t group_count, Values values) override {
    // Each move holds up every thread, and untouched pages cost nothing.
    if (group_count > states_.capacity()) states_.reserve(8 * group_count);
    states_.resize(group_count);
    State* const states = states_.data();
    size_t taken = 0;
    for (size_t i = 0; i < groups.size(); ++i) {
      if (i + 32 < groups.size()) __builtin_prefetch(&states[groups[i + 32]], 1);
      if (const Value value = values[i]; !is_null(value)) taken += states[groups[i]].add(value, arena_);
    }
    heap_ += taken;
    arena_.clear();
  }

  Value result(uint32_t group, Arena& arena) override {
    return group < states_.size() ? states_[group].result(arena) : State().result(arena);
  }

  // While a vector grows, it is there twice.
  size_t memory() const override { return 2 * states_.size() * sizeof(State) + heap_; }

 private:
  LargeVector<State> states_;
  size_t heap_ = 0;
  Arena arena_;
};

}  // namespace

bool Aggregation::is_holistic() const {
  return function == "count_distinct" || function == "median" || function == "quantile" ||
         function == "list" || function == "[joined]";
}

std::unique_ptr<Accumulator> make_accumulator(const Aggregation& aggregation, Budget budget) {
  const std::string& function = aggregation.function;
  if (aggregation.is_holistic()) return make_holistic_accumulator(aggregation, budget);
  if (function == "count") return std::make_unique<StatePerGroup<Count>>();
  if (function == "sum") return std::make_unique<StatePerGroup<Total<false>>>();
  if (function == "mean") return std::make_unique<StatePerGroup<Total<true>>>();
  if (function == "stddev") return std::make_unique<StatePerGroup<Deviation>>();
  if (function == "min") return std::make_unique<StatePerGroup<Best<false>>>();
  if (function == "max") return std::make_unique<StatePerGroup<Best<true>>>();
  if (function == "first") return std::make_unique<StatePerGroup<Edge<false>>>();
  return std::make_unique<StatePerGroup<Edge<true>>>();
}

}  // namespace filter
