#include "libfilter/stages/aggregator.hpp"

#include "libfilter/base/unicode.hpp"
#include "libfilter/driver/batch_source.hpp"
#include "libfilter/expr/across_records.hpp"
#include "libfilter/expr/functions/arithmetic.hpp"
#include "libfilter/expr/operands.hpp"
#include "libfilter/stages/census.hpp"

namespace filter {
namespace {

Decimal quantile_fraction(const Syntax& call) {
  Arena arena;
  const Value fraction = round_number(constant_argument(call, 1, 'n', arena), 18, Rounding::half_away, arena);
  if (!fraction.is_exact() || fraction.real() < 0 || fraction.real() > 1)
    call.children[1].refuse("this must be from 0 to 1, such as 0.95");
  return fraction.decimal();
}

class Aggregate final : public Filter {
 public:
  Aggregate(std::vector<Field> keys, const std::vector<Assignment>& calls, Budget budget)
      : aggregator_(std::move(keys), calls, budget) {}

  void process(Batch& batch, Turn& turn) override {
    aggregator_.add(batch, turn);
    batch.vacate();
  }

  Demand demand(Demand /*later*/) override {
    Demand own = Demand::of_no_fields();
    aggregator_.add_fields_to(own);
    return own;
  }

  std::unique_ptr<Source> finish() override { return aggregator_.results(); }
  void restore(const State& state) override { refuse_to_resume(state, "its groups"); }

 private:
  Aggregator aggregator_;
};

}  // namespace

Aggregator::Aggregator(std::vector<Field> keys, const std::vector<Assignment>& calls, Budget budget)
    : keys_(std::move(keys)), grouper_(keys_.fields().size(), bind(calls), budget) {}

std::vector<Aggregation> Aggregator::bind(const std::vector<Assignment>& calls) {
  for (const Field& key : keys_.fields()) {
    if (std::ranges::count(names_, key.name()) > 0)
      fail_usage("{} is among the keys twice", in_quotes(key.name()));
    names_.push_back(key.name());
  }
  std::vector<Aggregation> aggregations;
  for (const auto& [name, call] : calls) {
    names_.push_back(name);
    const AcrossRecords* const function = find_across_records(call.name);
    if (call.children.empty()) {
      arguments_.emplace_back(parse_expression("true"));
    } else {
      arguments_.emplace_back(call.children[0],
                              function == nullptr ? 'a' : letters_for(call, function->signature)[0]);
    }
    aggregations.push_back({call.name});
    if (call.name == "quantile") aggregations.back().fraction = quantile_fraction(call);
  }
  return aggregations;
}

void Aggregator::add(Batch& batch, Turn& turn) {
  const Operands operands(arguments_, batch);
  uint64_t serial = 0;
  turn.in_order([&] {
    serial = std::exchange(records_, records_ + batch.rows.size());
    if (!dress_) dress_ = batch.dress;
  });
  Arena arena;
  const std::vector<Cells> columns = keys_.find(batch);
  const FileTable::Places places = files_.places(batch);
  Grouper::Input input = {keys_.keys(columns, batch, arena, turn),
                          {},
                          [&](size_t i, size_t field) { return columns[field].value(batch.rows[i], arena); },
                          [&](size_t i) { return Grouper::Whence{serial + i, places(batch.rows[i])}; }};
  for (size_t i = 0; i < arguments_.size(); ++i) input.arguments.push_back(operands[i]);
  grouper_.add(input, [&](const std::function<void()>& section) { turn.in_order(section); });
}

void Aggregator::add_fields_to(Demand& demand) const {
  demand.add(keys_.fields());
  for (const Expression& argument : arguments_) argument.add_fields_to(demand);
}

std::unique_ptr<Source> Aggregator::results() {
  keys_.check_seen();
  for (const Expression& argument : arguments_) argument.check_fields();
  return make_source([this, more = true]() mutable -> Source::Task {
    if (!more) return {};
    // Groups are taken in order, and made into batches on any thread.
    const auto groups = std::make_shared<KeptRows>();
    more = take_groups(*groups);
    return [this, groups](Batch& batch, Turn& /*turn*/) {
      batch = groups->to_batch(names_);
      batch.origin.files = files_.files();
      // Counts of lines are no longer lines.
      batch.dress = dress_ == Dress::jsonl ? Dress::jsonl : Dress::csv;
    };
  });
}

// Returns whether there may be more.
bool Aggregator::take_groups(KeptRows& groups) {
  Grouper::Group group;
  for (Arena arena; !groups.is_full(); arena.clear()) {
    if (!grouper_.next(group, arena)) return false;
    groups.add(group.values, keys_.fields().empty() ? FileTable::nowhere : group.first.place);
  }
  return true;
}

std::unique_ptr<Filter> make_aggregate(std::vector<Field> keys, const std::vector<Assignment>& calls,
                                       Budget budget) {
  return std::make_unique<Aggregate>(std::move(keys), calls, budget);
}

}  // namespace filter
