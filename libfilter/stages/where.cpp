#include "libfilter/stages/where.hpp"

#include <algorithm>

#include "libfilter/expr/across_records.hpp"
#include "libfilter/expr/expression.hpp"
#include "libfilter/expr/function.hpp"
#include "libfilter/stages/assign.hpp"
#include "libfilter/stages/census.hpp"
#include "libfilter/stages/window.hpp"

namespace filter {
namespace {

class Condition : public Filter {
 public:
  explicit Condition(Syntax condition) : condition_(std::move(condition), 'b') {
    census_.watch(condition_.fields());
  }

  void process(Batch& batch, Turn& /*turn*/) final {
    census_.note(batch);
    apply(batch);
  }

  Demand demand(Demand later) override {
    condition_.add_fields_to(later);
    return {std::move(later.fields)};
  }

  std::unique_ptr<Source> finish() override {
    condition_.check_fields();
    return nullptr;
  }

  bool save(State& state, Turn& /*turn*/) override {
    census_.save(state);
    return true;
  }

  void restore(const State& state) override { census_.restore(state); }

 protected:
  const Expression& condition() const { return condition_; }

 private:
  virtual void apply(Batch& batch) const = 0;

  Expression condition_;
  Census census_;
};

class Where final : public Condition {
 public:
  using Condition::Condition;

 private:
  void apply(Batch& batch) const override {
    // The selection shrinks in place, behind the slice that is being read.
    size_t kept = 0;
    condition().run(batch, [&](Rows rows, Values values) {
      for (size_t i = 0; i < rows.size(); ++i) {
        batch.rows[kept] = rows[i];
        kept += is_true(values[i]) ? 1 : 0;
      }
    });
    batch.rows.resize(kept);
  }
};

class Validate final : public Condition {
 public:
  using Condition::Condition;

 private:
  void apply(Batch& batch) const override {
    condition().run(batch, [&](Rows rows, Values values) {
      for (size_t i = 0; i < rows.size(); ++i) {
        if (!is_true(values[i]) && !values[i].is(Kind::fault))
          batch.reject(rows[i], ErrorClass::invalid, describe(batch, rows[i]));
      }
    });
    std::ranges::sort(batch.rejects, {}, &Reject::row);
  }

  std::string describe(const Batch& batch, uint32_t row) const {
    Arena arena;
    std::string values;
    for (const Field& field : condition().fields()) {
      const std::vector<uint32_t> positions = field.positions(batch);
      if (positions.empty() || is_hidden_field(field.name())) continue;
      const Value value = batch.columns[positions[0]].cells.value(row, arena);
      const std::string shown = fmt::format("{} is {}", printable(field.name()),
                                            is_null(value) ? "null" : in_quotes(text_of(value, arena)));
      if (values.find(shown) == std::string::npos) values += (values.empty() ? ": " : ", ") + shown;
    }
    return fmt::format(
        "the record breaks the rule `{}`{}; mend it, or set such records aside with --rejects FILE",
        printable(condition().syntax().spelling()), values);
  }
};

// A condition may count records, but other windows would change their meaning under it.
template <typename Kind>
Stages make_condition(std::string_view text, WindowNames& names) {
  Syntax condition = parse_expression(text);
  size_t serial = 0;
  Stages stages;
  for (Assignment& call : hoist_calls(
           condition, [](const AcrossRecords& function) { return function.name == "row_number"; }, serial)) {
    stages.append(make_window(std::move(call), {}, names, "a condition"));
  }
  stages.append(std::make_unique<Kind>(std::move(condition)));
  if (serial > 0) stages.append(make_drop_hidden());
  return stages;
}

}  // namespace

Stages make_where(std::string_view condition) {
  WindowNames names;
  return make_condition<Where>(condition, names);
}

Stages make_validate(const std::vector<std::string>& rules) {
  Stages stages;
  WindowNames names;
  for (const std::string& rule : rules) stages.append(make_condition<Validate>(rule, names));
  return stages;
}

}  // namespace filter
