#pragma once

// What the families of functions are made of. A new function is one scalar routine and one line in its
// family's table.

#include <algorithm>
#include <span>
#include <string_view>

#include "libfilter/expr/node.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {

struct Function {
  std::string_view name;

  // A letter for each argument says what it is converted to first: n number, i integer, t text, m date or
  // time, b boolean, a anything as it is, o the same if it has a place in the sort order. Those after a | may
  // be left out, and a * repeats the last.
  std::string_view signature;

  Kernel kernel;

  // Called once the arguments are bound. It may check or rework constant ones, and pick a better kernel.
  void (*prepare)(Node& node, Arena& constants) = nullptr;

  bool lazy = false;
};

std::span<const Function> arithmetic_functions();
std::span<const Function> comparison_functions();
std::span<const Function> control_functions();
std::span<const Function> nested_functions();
std::span<const Function> regex_functions();
std::span<const Function> text_functions();
std::span<const Function> time_functions();
std::span<const Function> type_functions();

// The kernel that converts an argument as a letter of a signature says.
Kernel conversion_for(char letter);

// The arguments of one call for one row.
struct RowArguments {
  std::span<const Value> values;
  Arena& arena;
  const Node& node;

  Value operator[](size_t i) const { return values[i]; }
  size_t size() const { return values.size(); }
  std::string_view text(size_t i) const { return values[i].chars(); }
  int64_t integer(size_t i, int64_t otherwise = 0) const {
    return i < size() ? values[i].units() : otherwise;
  }
};

using Scalar = Value (*)(const RowArguments&);

// Copies the last arguments into `values`, as far as they are constants that each() need not look at again.
// Returns how many come before them.
inline size_t set_last_constants(std::span<const Values> arguments, std::span<Value> values) {
  size_t count = arguments.size();
  for (; count > 0 && arguments[count - 1].is_constant(); --count) {
    const Value value = values[count - 1] = arguments[count - 1][0];
    if (value.is(Kind::fault) || is_null(value) || value.has_doubtful_mark()) break;
  }
  return count;
}

// A kernel made from a routine for one row. A fault in any argument is the result. So is a null, unless the
// routine `takes_nulls`.
template <Scalar routine, bool takes_nulls = false>
void each(const Call& call) {
  const std::span<Value> values = call.scope.arena.array<Value>(call.arguments.size());
  const RowArguments arguments = {values, call.scope.arena, call.node};
  const std::span<const Values> changing = call.arguments.first(set_last_constants(call.arguments, values));
  for (size_t row = 0; row < call.out.size(); ++row) {
    Value early = Value::of_boolean(false);
    bool doubtful = false;
    for (size_t i = changing.size(); i-- > 0;) {
      const Value value = values[i] = changing[i][row];
      if (value.is(Kind::fault)) early = value;
      if (!takes_nulls && is_null(value) && !early.is(Kind::fault)) early = passing_null(value);
      doubtful = doubtful || value.has_doubtful_mark();
    }
    const Value result = early.is(Kind::boolean) ? routine(arguments) : early;
    call.out[row] = doubtful && result.is(Kind::text) ? result.with_doubtful_mark() : result;
  }
}

inline bool is_true(Value condition) { return condition.is(Kind::boolean) && condition.boolean(); }

}  // namespace filter
