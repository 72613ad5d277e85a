#pragma once

// How a value is read when something uses it. Every expression, comparison, key and sink comes through here.
// A fault that is passed in comes out unchanged.

#include <string>
#include <string_view>

#include "libfilter/base/unicode.hpp"
#include "libfilter/record/numbers.hpp"
#include "libfilter/record/value.hpp"

namespace filter {

// A cell is null if it is blank, or a missing-value marker among numbers or dates.
inline bool is_null(Value value) {
  if (!value.is(Kind::cell)) return value.is(Kind::null);
  const Content content = value.style().content;
  if (content == Content::string) return false;
  const std::string_view text = trim(value.chars());
  return text.empty() || (content >= Content::plain_numbers && !is_digit(text[0]) && is_missing_marker(text));
}

// What a function makes of a null: a blank cell stays one, so that trim(x) still equals both null and "".
inline Value passing_null(Value null) {
  return null.is(Kind::cell) && trim(null.chars()).empty()
             ? Value::of_cell(null.chars().substr(0, 0), null.style())
             : Value::null();
}

// The decimal mark of simple numbers under a style, or a byte that UTF-8 lacks where there is none.
inline char simple_mark(Style style) {
  return style.mark == DecimalMark::comma ? ',' : style.mark == DecimalMark::open_strict ? '\xFF' : '.';
}

Value as_number_slowly(Value value, Arena& arena);

// Where one is needed: each returns that kind, null, or a fault.
[[gnu::always_inline]] inline Value as_number(Value value, Arena& arena) {
  if (value.is_number()) return value;
  if (value.has_chars()) {
    const Value number = parse_simple_number(value.chars(), simple_mark(value.style()));
    if (number.is(Kind::decimal)) return number;
  }
  return as_number_slowly(value, arena);
}
Value as_moment(Value value);
Value as_boolean(Value value);
inline Value as_text(Value value, Arena& arena) {
  if (is_null(value)) return passing_null(value);
  if (value.has_doubtful_mark()) return value.with_doubtful_mark();
  return value.is(Kind::fault) ? value : Value::of_text(text_of(value, arena));
}

// Where anything will do, as in sorting: a number, a date or a time if it reads as one, and else trimmed
// text. A fault if it is a number or a date but could be read two ways.
Value as_found(Value value, Arena& arena);

// What JSON and SQL get: a cell becomes null, a spelled number or text, as its column's sample decided.
Value as_typed(Value value, Arena& arena);

// Equal for values that are the same key. Needs a value that is not null.
std::string_view key_text(Value value, Arena& arena);

// A message for a fault that reading `culprit`, the value of `subject`, gave.
std::string describe_fault(std::string_view subject, Value culprit, Value fault);

// "null", "boolean", "number", "text", "date", "time", "list" or "object".
std::string_view type_name(Value value, Arena& arena);

}  // namespace filter
