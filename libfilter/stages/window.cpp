#include "libfilter/stages/window.hpp"

#include "libfilter/expr/across_records.hpp"
#include "libfilter/expr/functions/sum.hpp"
#include "libfilter/expr/operands.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/record/kept_value.hpp"
#include "libfilter/record/reading.hpp"
#include "libfilter/stages/census.hpp"
#include "libfilter/stages/keyed_state.hpp"

namespace filter {
namespace {

void save_value(WireWriter& wire, const KeptValue& kept) {
  std::string tagged(kept.is_set() ? tagged_size(kept.get()) : 0, '\0');
  wire.put_text({tagged.data(), kept.is_set() ? write_tagged(tagged.data(), kept.get()) : tagged.data()});
}

KeptValue restore_value(WireReader& wire) {
  const std::string_view tagged = wire.get_text();
  return tagged.empty() ? KeptValue() : KeptValue(value_of_tagged(tagged.substr(0, tagged.size() - 1)));
}

void save_values(WireWriter& wire, const std::vector<KeptValue>& values) {
  wire.put_count(values.size());
  for (const KeptValue& value : values) save_value(wire, value);
}

std::vector<KeptValue> restore_values(WireReader& wire) {
  std::vector<KeptValue> values(wire.get_count());
  for (KeptValue& value : values) value = restore_value(wire);
  return values;
}

// Each of these is the state for one key. `span` is the call's second argument.

struct RowNumber : RecordCount {
  Value next(Value /*none*/, size_t /*span*/, Arena& /*arena*/) {
    return Value::of_integer(static_cast<int64_t>(++count));
  }
};

struct RunningSum {
  Sum sum;
  Value next(Value value, size_t /*span*/, Arena& arena) {
    if (value.is_number()) sum.add(value);
    return sum.total(arena);
  }
  void save(WireWriter& wire) const { sum.save(wire); }
  void restore(WireReader& wire) { sum.restore(wire); }
};

struct FillDown {
  KeptValue last;
  Value next(Value value, size_t /*span*/, Arena& /*arena*/) {
    if (!is_null(value)) last.set(value);
    return last.is_set() ? last.get() : value;
  }
  void save(WireWriter& wire) const { save_value(wire, last); }
  void restore(WireReader& wire) { last = restore_value(wire); }
};

struct Lag {
  std::vector<KeptValue> ring;
  uint64_t count = 0;
  Value next(Value value, size_t span, Arena& arena) {
    if (ring.size() < span) ring.emplace_back();
    KeptValue& oldest = ring[count++ % span];
    const Value result = oldest.get().kept_in(arena);
    oldest.set(value);
    return result;
  }
  void save(WireWriter& wire) const {
    wire.put(count);
    save_values(wire, ring);
  }
  void restore(WireReader& wire) {
    count = wire.get<uint64_t>();
    ring = restore_values(wire);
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

  void save(WireWriter& wire) const {
    wire.put_count(older.size());
    for (const Sum& sum : older) sum.save(wire);
    save_values(wire, newer);
    newer_total.save(wire);
  }
  void restore(WireReader& wire) {
    older.resize(wire.get_count());
    for (Sum& sum : older) sum.restore(wire);
    newer = restore_values(wire);
    newer_total.restore(wire);
  }
};

std::string numbered(const std::string& name, WindowNames& names) {
  const int serial = ++names[name];
  return serial == 1 ? name : fmt::format("{} #{}", name, serial);
}

template <typename Entry>
class Window final : public Filter {
 public:
  Window(Assignment call, std::vector<Field> keys, WindowNames& names, std::string_view target)
      : name_(std::move(call.name)), entries_(std::move(keys)) {
    const std::string letters = letters_for(call.value, find_across_records(call.value.name)->signature);
    if (!letters.empty()) argument_.emplace_back(call.value.children[0], letters[0]);
    if (letters.size() == 2) {
      Arena arena;
      const int64_t span = constant_argument(call.value, 1, 'i', arena).units();
      if (span < 1) call.value.children[1].refuse("this must be 1 or more");
      span_ = static_cast<size_t>(span);
    }
    census_.watch(entries_.keys().fields());
    for (const Expression& argument : argument_) census_.watch(argument.fields());

    // Its state is found again if either its argument or its target is mended.
    const std::string rest = (span_ == 1 ? "" : fmt::format(" over {}", span_)) + entries_.keys_option();
    by_spelling_ = numbered(std::string(call.value.spelling()) + rest, names);
    by_target_ = numbered(fmt::format("{}() in {}{}", call.value.name, target, rest), names);
  }

  void process(Batch& batch, Turn& turn) override {
    census_.note(batch);
    const Operands operands(argument_, batch);
    Arena arena;
    ColumnBuilder column(batch.row_count);
    const std::span<uint32_t> numbers = entries_.numbers(batch, arena, turn);
    for (size_t i = 0; i < numbers.size(); ++i) {
      const Value value =
          entries_[numbers[i]].next(argument_.empty() ? Value::null() : operands[0][i], span_, arena);
      if (value.is(Kind::fault))
        throw Error(ErrorClass::eval, "the total is too large for a number",
                    batch.origin.place(batch.rows[i]));
      column.set(batch.rows[i], value);
    }
    batch.set_column({name_, column.finish(batch)});
  }

  Demand demand(Demand later) override {
    later.add(entries_.keys().fields());
    for (const Expression& argument : argument_) argument.add_fields_to(later);
    return later;
  }

  std::unique_ptr<Source> finish() override {
    entries_.keys().check_seen();
    for (const Expression& argument : argument_) argument.check_fields();
    return nullptr;
  }

  bool save(State& state, Turn& turn) override {
    std::optional<std::string> bytes = entries_.save(turn);
    if (!bytes) return false;
    census_.save(state);
    state.put(by_target_, *std::move(bytes));
    state.put(by_spelling_, by_target_);
    return true;
  }

  void restore(const State& state) override {
    census_.restore(state);
    entries_.restore(state.get(state.find(by_spelling_).value_or(by_target_)));
  }

 private:
  std::string name_;
  std::vector<Expression> argument_;  // none or one
  size_t span_ = 1;
  KeyedState<Entry> entries_;
  Census census_;
  std::string by_spelling_;
  std::string by_target_;
};

}  // namespace

std::unique_ptr<Filter> make_window(Assignment call, std::vector<Field> keys, WindowNames& names,
                                    std::string_view target) {
  const std::string function = call.value.name;
  const auto make = [&]<typename Entry>(const Entry& /*kind*/) {
    return std::make_unique<Window<Entry>>(std::move(call), std::move(keys), names, target);
  };
  if (function == "lag") return make(Lag());
  if (function == "cumsum") return make(RunningSum());
  if (function == "fill_down") return make(FillDown());
  if (function == "rolling_mean") return make(RollingMean());
  return make(RowNumber());
}

}  // namespace filter
