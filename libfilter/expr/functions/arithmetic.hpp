#pragma once

#include "libfilter/record/value.hpp"

namespace filter {

// Both must be numbers. Exact while the result has at most 38 digits and neither is a double.
Value add_slowly(Value a, Value b, Arena& arena);

inline Value add_numbers(Value a, Value b, Arena& arena) {
  int64_t sum = 0;
  if (a.is(Kind::decimal) && b.is(Kind::decimal) && a.scale() == b.scale() &&
      !__builtin_add_overflow(a.units(), b.units(), &sum)) {
    return Value::of_integer(sum, a.scale());
  }
  return add_slowly(a, b, arena);
}

Value subtract_numbers(Value a, Value b, Arena& arena);
Value multiply_numbers(Value a, Value b, Arena& arena);
Value divide_numbers(Value a, Value b, Arena& arena);

// A double is rounded as it is printed, so that round(2.675 / 1, 2) is 2.68 too.
Value round_number(Value number, int64_t places, Rounding how, Arena& arena);

}  // namespace filter
