#include "libfilter/stages/window.hpp"

#include "libfilter/expr/across_records.hpp"
#include "libfilter/expr/functions/sum.hpp"
#include "libfilter/expr/operands.hpp"
#include "libfilter/ops/key_table.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/record/kept_value.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// Each of these is the state for one key. `span` is the call's second argument.

struct RowNumber {
  int64_t count = 0;
  Value next(Value /*none*/, size_t /*span*/, Arena& /*arena*/) { return Value::of_integer(++count); }
};

struct RunningSum {
  Sum sum;
  Value next(Value value, size_t /*span*/, Arena& arena) {
    if (value.is_number()) sum.add(value);
    return sum.total(arena);
  }
};

struct FillDown {
  KeptValue last;
  Value next(Value value, size_t /*span*/, Arena& /*arena*/) {
    if (!is_null(value)) last.set(value);
    return last.is_set() ? last.get() : value;
  }
};

struct Lag {
  std::vector<KeptValue> ring;
  size_t count = 0;
  Value next(Value value, size_t span, Arena& arena) {
    if (ring.size() < span) ring.emplace_back();
    KeptValue& oldest = ring[count++ % span];
    const Value result = oldest.get().kept_in(arena);
    oldest.set(value);
    return result;
  }
};

// Subtracting what leaves the window would let one huge double spoil all later means. So the window is two
// stacks: the totals from each older value onwards, and one total of the newer ones.
struct RollingMean {
  std::vector<Sum> older;
  std::vector<KeptValue> newer;
  Sum newer_total;

  Value next(Value value, size_t span, Arena& arena) {
    if (older.size() + newer.size() == span) {
      if (older.empty()) turn_over(arena);
      older.pop_back();
    }
    newer.emplace_back(value);
    if (value.is_number()) newer_total.add(value);
    Sum all = newer_total;
    if (!older.empty()) all.merge(older.back(), arena);
    return all.mean(arena);
  }

  void turn_over(Arena& arena) {
    Sum total;
    for (; !newer.empty(); newer.pop_back()) {
      if (const Value number = as_number(newer.back().get(), arena); number.is_number()) total.add(number);
      older.push_back(total);
    }
    newer_total = {};
  }
};

template <typename State>
class Window final : public Filter {
 public:
  Window(Assignment call, std::vector<Field> keys) : name_(std::move(call.name)), keys_(std::move(keys)) {
    const std::string letters = letters_for(call.value, find_across_records(call.value.name)->signature);
    if (!letters.empty()) argument_.emplace_back(call.value.children[0], letters[0]);
    if (letters.size() < 2) return;
    Arena arena;
    const int64_t span = constant_argument(call.value, 1, 'i', arena).units();
    if (span < 1) call.value.children[1].refuse("this must be 1 or more");
    span_ = static_cast<size_t>(span);
  }

  void process(Batch& batch, Turn& turn) override {
    const Operands operands(argument_, batch);
    Arena arena;
    const std::span<Key> keys = keys_.keys(batch, arena);
    const std::span<uint32_t> numbers = arena.array<uint32_t>(keys.size());
    ColumnBuilder column(batch.row_count);

    turn.wait();
    table_.insert(keys, numbers);
    states_.resize(table_.size());
    for (size_t i = 0; i < numbers.size(); ++i) {
      const Value value =
          states_[numbers[i]].next(argument_.empty() ? Value::null() : operands[0][i], span_, arena);
      if (value.is(Kind::fault))
        throw Error(ErrorClass::eval, "the total is too large for a number",
                    batch.origin.place(batch.rows[i]));
      column.set(batch.rows[i], value);
    }
    batch.set_column({name_, column.finish(batch)});
  }

  std::unique_ptr<Source> finish() override {
    keys_.check_seen();
    for (const Expression& argument : argument_) argument.check_fields();
    return nullptr;
  }

 private:
  std::string name_;
  KeyFields keys_;
  std::vector<Expression> argument_;  // none or one
  size_t span_ = 1;
  KeyTable table_;
  std::vector<State> states_;
};

}  // namespace

std::unique_ptr<Filter> make_window(Assignment call, std::vector<Field> keys) {
  const std::string function = call.value.name;
  if (function == "lag") return std::make_unique<Window<Lag>>(std::move(call), std::move(keys));
  if (function == "cumsum") return std::make_unique<Window<RunningSum>>(std::move(call), std::move(keys));
  if (function == "fill_down") return std::make_unique<Window<FillDown>>(std::move(call), std::move(keys));
  if (function == "rolling_mean")
    return std::make_unique<Window<RollingMean>>(std::move(call), std::move(keys));
  return std::make_unique<Window<RowNumber>>(std::move(call), std::move(keys));
}

}  // namespace filter
