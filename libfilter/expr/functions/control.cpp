// Functions that choose among their arguments.

#include <array>

#include "libfilter/expr/function.hpp"
#include "libfilter/record/compare.hpp"

namespace filter {
namespace {

void choose(const Call& call) {
  const Values condition = evaluate(call.node.children[0], call.rows, call.scope);
  for (size_t i = 0; i < call.out.size(); ++i)
    call.out[i] = condition[i].is(Kind::fault) ? condition[i] : Value::null();
  fill_where(call, 1, [&](size_t i) { return is_true(condition[i]); });
  if (call.node.children.size() > 2)
    fill_where(call, 2, [&](size_t i) { return !is_true(condition[i]) && !condition[i].is(Kind::fault); });
}

void coalesce(const Call& call) {
  fill_where(call, 0, [](size_t /*any*/) { return true; });
  for (size_t next = 1; next < call.node.children.size(); ++next)
    fill_where(call, next, [&](size_t i) { return is_null(call.out[i]); });
}

void attempt(const Call& call) {
  fill_where(call, 0, [](size_t /*any*/) { return true; });
  if (call.node.children.size() > 1)
    return fill_where(call, 1, [&](size_t i) { return call.out[i].is(Kind::fault); });
  for (Value& value : call.out) value = value.is(Kind::fault) ? Value::null() : value;
}

Value null_if(const RowArguments& given) {
  const Value same = equal(given[0], given[1], given.arena);
  return same.is(Kind::fault) ? same : same.boolean() ? Value::null() : given[0];
}

// In the order of a sort, passing over nulls. The result keeps its spelling.
template <bool greatest>
Value extreme(const RowArguments& given) {
  Value best = Value::null();
  Value best_found = Value::null();
  for (uint32_t i = 0; i < given.size(); ++i) {
    const Value found = as_found_padded(given[i], given.arena);
    if (found.is(Kind::fault)) return found.blaming(i);
    if (!sorts_before(found, best_found, greatest, given.arena)) continue;
    best = given[i];
    best_found = found;
  }
  return best;
}

constexpr std::array functions = {
    Function{"if", "ba|a", choose, nullptr, true},
    Function{"coalesce", "a*", coalesce, nullptr, true},
    Function{"try", "a|a", attempt, nullptr, true},
    Function{"nullif", "aa", each<null_if, true>},
    Function{"least", "a*", each<extreme<false>, true>},
    Function{"greatest", "a*", each<extreme<true>, true>},
};

}  // namespace

std::span<const Function> control_functions() { return functions; }

}  // namespace filter
