#pragma once

// The spellings of numbers. reading.hpp decides when a value is read as one.

#include <optional>
#include <string_view>

#include "libfilter/base/bytes.hpp"
#include "libfilter/record/value.hpp"

namespace filter {

// The usual case: an optional minus, up to 18 digits, and `mark` among them at most once. Otherwise null.
inline Value parse_simple_number(std::string_view text, char mark) {
  const bool negative = text.starts_with('-');
  const char* at = text.data() + (negative ? 1 : 0);
  const char* const end = text.data() + text.size();
  if (at == end || end - at > 18 || !is_digit(*at)) return Value::null();
  int64_t units = 0;
  for (; at != end && is_digit(*at); ++at) units = units * 10 + (*at - '0');
  int scale = 0;
  if (at != end) {
    if (*at != mark || ++at == end) return Value::null();
    scale = static_cast<int>(end - at);
    for (; at != end && is_digit(*at); ++at) units = units * 10 + (*at - '0');
    if (at != end) return Value::null();
  }
  return Value::of_integer(negative ? -units : units, scale);
}

// What a text means under each decimal mark; null where it is no number that way.
struct NumberReadings {
  Value by_point;
  Value by_comma;
  bool has_marks;  // it holds a point or a comma, so that the two can differ
};

// Takes thousands separators, a currency sign, a percent sign and the accountants' ways to write a minus.
NumberReadings parse_number(std::string_view text, Arena& arena);

// The size of the JSON number that `text` starts with, or 0.
size_t json_number_size(std::string_view text);

// If `text` is plainly a number, as opposed to a code or an amount with a unit, its spelling in JSON.
std::optional<std::string_view> plain_number(std::string_view text, DecimalMark mark, Arena& arena);

// NA, N/A, null, NaN and Excel's #N/A, in any case.
bool is_missing_marker(std::string_view text);

}  // namespace filter
