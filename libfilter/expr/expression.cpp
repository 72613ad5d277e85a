#include "libfilter/expr/expression.hpp"

#include <algorithm>

#include "libfilter/expr/binder.hpp"

namespace filter {
namespace {

// The values of a few nodes then fit the first-level cache together.
constexpr size_t slice_rows = 512;

}  // namespace

Expression::Expression(Syntax syntax, char result)
    : syntax_(std::make_unique<const Syntax>(std::move(syntax))) {
  root_ = Binder(*this).bind(*syntax_, result);
}

void Expression::enter(Batch& batch, Scope& scope) const {
  scope.fields.clear();
  for (const Field& field : fields_) scope.fields.push_back(field.find(batch));
  for (const auto& [first, count] : needs_) {
    if (std::ranges::none_of(std::span(fields_).subspan(first, count), &Field::was_seen))
      fields_[first].note_missing(batch);
  }
}

void Expression::run(Batch& batch, const std::function<void(Rows, Values)>& take) const {
  Scope scope;
  enter(batch, scope);
  for (size_t done = 0; done < batch.rows.size(); done += slice_rows) {
    const Rows rows = Rows(batch.rows).subspan(done, std::min(slice_rows, batch.rows.size() - done));
    const Values values = evaluate(root_, rows, scope);
    for (size_t i = 0; i < rows.size(); ++i) {
      if (values[i].is(Kind::fault)) batch.reject(rows[i], ErrorClass::eval, explain(rows[i], scope));
    }
    take(rows, values);
    scope.arena.clear();
  }
}

Values Expression::run_all(Batch& batch, Scope& scope) const {
  enter(batch, scope);
  return evaluate(root_, batch.rows, scope);
}

std::string Expression::explain(uint32_t row, Scope& scope) const {
  scope.explaining = true;
  const Value fault = evaluate(root_, {&row, 1}, scope)[0];
  scope.explaining = false;
  return fault.reason();
}

void Expression::check_fields() const {
  for (const auto& [first, count] : needs_) {
    if (std::ranges::none_of(std::span(fields_).subspan(first, count), &Field::was_seen))
      fields_[first].check_seen();
  }
}

const Field* Expression::plain_field() const {
  return syntax_->kind == Syntax::Kind::field ? fields_.data() : nullptr;
}

void Expression::add_fields_to(Demand& demand) const {
  for (const Field& field : fields_) demand.add(field, false);
  for (const auto& [first, count] : needs_) demand.add(fields_[first + count - 1]);
}

bool Expression::mentions(std::string_view field) const {
  return std::ranges::find(fields_, field, &Field::name) != fields_.end();
}

}  // namespace filter
