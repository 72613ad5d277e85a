// Conversions: those that the binder puts before a function's arguments, and those that users call.

#include <array>

#include "libfilter/expr/function.hpp"
#include "libfilter/record/compare.hpp"

namespace filter {
namespace {

template <Value (*convert)(Value, Arena&)>
void conversion(const Call& call) {
  const Values values = call.arguments[0];
  for (size_t i = 0; i < call.out.size(); ++i) call.out[i] = convert(values[i], call.scope.arena);
}

Value to_moment(Value value, Arena& /*arena*/) { return as_moment(value); }
Value to_boolean(Value value, Arena& /*arena*/) {
  return value.is(Kind::boolean) ? value : as_boolean(value);
}

Value to_integer(Value value, Arena& arena) {
  value = as_number(value, arena);
  if (!value.is_number() || (value.is(Kind::decimal) && value.scale() == 0)) return value;
  if (value.is(Kind::real)) value = as_number(Value::of_text(text_of(value, arena)), arena);
  if (value.is_exact()) value = Value::of_decimal(reduced(value.decimal()), arena);
  return value.is(Kind::decimal) && value.scale() == 0
             ? value
             : Value::fault("is not a whole number of at most 18 digits");
}

Value to_sortable(Value value, Arena& arena) {
  const Value found = as_found_padded(value, arena);
  return found.is(Kind::fault) ? found : value;
}

Value unchanged(const RowArguments& given) { return given[0]; }

Value number(const RowArguments& given) {
  if (given.size() == 1 || !given[0].is_textual()) return as_number(given[0], given.arena);
  const std::string_view mark = given.text(1);
  if (mark != "." && mark != ",") return Value::fault(R"(is no decimal mark; write "." or ",")").blaming(1);
  const Value result = as_number(
      Value::of_cell(given.text(0), {Content::text, mark == "." ? DecimalMark::point : DecimalMark::comma}),
      given.arena);
  return result.is(Kind::fault) ? Value::fault("is not a number with that decimal mark") : result;
}

// Unlike a condition, this takes any number.
Value boolean(const RowArguments& given) {
  const Value found = as_found(given[0], given.arena);
  return found.is_number() ? Value::of_boolean(found.real() != 0) : as_boolean(given[0]);
}

Value type_of(const RowArguments& given) {
  return Value::of_text(given.arena.copy(type_name(given[0], given.arena)));
}

constexpr std::array functions = {
    Function{"number", "a|t", each<number>},
    Function{"text", "t", each<unchanged>},
    Function{"bool", "a", each<boolean>},
    Function{"typeof", "a", each<type_of, true>},
};

}  // namespace

std::span<const Function> type_functions() { return functions; }

Kernel conversion_for(char letter) {
  switch (letter) {
    case 'n': return conversion<as_number>;
    case 'i': return conversion<to_integer>;
    case 'm': return conversion<to_moment>;
    case 'o': return conversion<to_sortable>;
    case 'b': return conversion<to_boolean>;
    default: return conversion<as_text>;
  }
}

}  // namespace filter
