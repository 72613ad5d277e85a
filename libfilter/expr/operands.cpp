#include "libfilter/expr/operands.hpp"

#include <algorithm>

namespace filter {

Operands::Operands(std::span<const Expression> expressions, Batch& batch) : scopes_(expressions.size()) {
  const size_t count = batch.rows.size();
  bool faulty = false;
  for (size_t e = 0; e < expressions.size(); ++e) {
    const Values values = values_.emplace_back(expressions[e].run_all(batch, scopes_[e]));
    for (size_t i = 0; i < (values.is_constant() ? std::min<size_t>(count, 1) : count); ++i)
      faulty |= values[i].is(Kind::fault);
  }
  if (!faulty) return;

  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t row = batch.rows[i];
    const auto bad = static_cast<size_t>(
        std::ranges::find_if(values_, [&](Values values) { return values[i].is(Kind::fault); }) -
        values_.begin());
    if (bad < values_.size()) {
      batch.reject(row, ErrorClass::eval, expressions[bad].explain(row, scopes_[bad]));
    } else {
      batch.rows[kept++] = row;
    }
  }
  batch.rows.resize(kept);
  for (size_t e = 0; e < expressions.size(); ++e) values_[e] = expressions[e].run_all(batch, scopes_[e]);
}

Value constant_argument(const Syntax& call, size_t position, char letter, Arena& arena) {
  const Syntax& argument = call.children[position];
  const Expression expression(argument, letter);
  if (!expression.fields().empty())
    argument.refuse(fmt::format("this argument of {}() must be the same for all records", call.name));
  Batch one;
  one.select_all(1);
  Scope scope;
  const Value value = expression.run_all(one, scope)[0];
  if (value.is(Kind::fault) || value.is(Kind::null))
    argument.refuse(fmt::format("this {}", value.is(Kind::null) ? "is null" : value.reason()));
  return value.kept_in(arena);
}

}  // namespace filter
