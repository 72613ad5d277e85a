#include "libfilter/stages/aggregator.hpp"

#include "libfilter/base/unicode.hpp"
#include "libfilter/expr/across_records.hpp"
#include "libfilter/expr/functions/arithmetic.hpp"
#include "libfilter/expr/operands.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/stages/sorted_source.hpp"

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

  std::unique_ptr<Source> finish() override { return aggregator_.results(); }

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
  Arena arena;
  const std::vector<Cells> columns = keys_.find(batch);
  const FileTable::Places places = files_.places(batch);
  Grouper::Input input = {make_keys(columns, batch.rows, arena),
                          {},
                          [&](size_t i, size_t field) { return columns[field].value(batch.rows[i], arena); },
                          [&](size_t i) { return places(batch.rows[i]); }};
  for (size_t i = 0; i < arguments_.size(); ++i) input.arguments.push_back(operands[i]);

  turn.wait();
  if (!dress_) dress_ = batch.dress;
  grouper_.add(input);
}

std::unique_ptr<Source> Aggregator::results() {
  keys_.check_seen();
  for (const Expression& argument : arguments_) argument.check_fields();
  return make_source([this, more = true]() mutable -> Source::Task {
    if (!more) return {};
    Batch made;
    more = fill(made);
    return [made = std::move(made)](Batch& batch, Turn& /*turn*/) mutable { batch = std::move(made); };
  });
}

// Returns whether there may be more groups.
bool Aggregator::fill(Batch& batch) {
  const auto most_rows = static_cast<uint32_t>(std::clamp<size_t>(65536 / (names_.size() + 1), 16, 16384));
  std::vector<ColumnBuilder> columns;
  columns.reserve(names_.size());
  while (columns.size() < names_.size()) columns.emplace_back(most_rows);
  Grouper::Group group;
  Arena arena;
  bool more = true;
  uint32_t rows = 0;
  for (size_t size = 0; rows < most_rows && size < (2 << 20) && (more = grouper_.next(group, arena));
       ++rows) {
    for (size_t i = 0; i < columns.size(); ++i) {
      columns[i].set(rows, group.values[i]);
      size += tagged_size(group.values[i]);
    }
    batch.origin.of_row.push_back(keys_.fields().empty() ? FileTable::nowhere : group.place);
  }
  for (size_t i = 0; i < columns.size(); ++i) batch.columns.push_back({names_[i], columns[i].finish(batch)});
  batch.select_all(rows);
  batch.origin.files = files_.files();
  // Counts of lines are no longer lines.
  batch.dress = dress_ == Dress::jsonl ? Dress::jsonl : Dress::csv;
  return more;
}

std::unique_ptr<Filter> make_aggregate(std::vector<Field> keys, const std::vector<Assignment>& calls,
                                       Budget budget) {
  return std::make_unique<Aggregate>(std::move(keys), calls, budget);
}

}  // namespace filter
