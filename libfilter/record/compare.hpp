#pragma once

#include "libfilter/record/dates.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {

template <typename Ordered>
inline int three_way(Ordered a, Ordered b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

// Both must be numbers. Negative, zero or positive.
inline int compare_numbers(Value a, Value b) {
  if (a.is(Kind::decimal) && b.is(Kind::decimal) && a.scale() <= 18 && b.scale() <= 18) {
    const auto scaled = [](Value value, int by) {
      return Int128{value.units()} * static_cast<int64_t>(powers_of_ten[by]);
    };
    return three_way(scaled(a, b.scale()), scaled(b, a.scale()));
  }
  return a.is_exact() && b.is_exact() ? compare(a.decimal(), b.decimal()) : three_way(a.real(), b.real());
}

// The meaning of `==`: a boolean, or a fault that blames one side. Null is a value like any other.
Value equal(Value a, Value b, Arena& arena);

// The meaning of `<` and its kin: an integer that is negative, zero or positive; null if either side is;
// or a fault that blames one side.
Value order(Value a, Value b, Arena& arena);

// As as_found(), and quicker in a column of numbers or dates.
inline Value as_found_padded(Value value, Arena& arena) {
  const Content content = value.is(Kind::cell) ? value.style().content : Content::text;
  const Value quick = content == Content::plain_numbers
                          ? parse_short_number_padded(value.chars(), simple_mark(value.style()))
                      : content == Content::dates ? read_iso_day(value.chars())
                                                  : Value::null();
  return quick.is(Kind::null) ? as_found(value, arena) : quick;
}

// The classes of the sort order, which keep this sequence in both directions.
enum class Rank : uint8_t { number, moment, text, null };

// For results of as_found() other than faults.
inline Rank rank_of(Value found) {
  if (found.is_number()) return Rank::number;
  return found.is_moment() ? Rank::moment : found.is(Kind::null) ? Rank::null : Rank::text;
}

// Whether `a` sorts before `b`. Both are results of as_found() other than faults.
bool sorts_before(Value a, Value b, bool descending, Arena& arena);

}  // namespace filter
