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
    if (*at != mark || at + 1 == end) return Value::null();
    ++at;
    scale = static_cast<int>(end - at);
    for (; at != end && is_digit(*at); ++at) units = units * 10 + (*at - '0');
    if (at != end) return Value::null();
  }
  return Value::of_integer(negative ? -units : units, scale);
}

// A digit in each byte, the last in the highest. Each multiplication joins neighbours: into pairs, fours, and
// all eight.
inline int64_t join_eight_digits(uint64_t digits) {
  digits = (digits * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF;
  digits = (digits * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
  return static_cast<int64_t>(digits * (1 + (uint64_t{10000} << 32)) >> 32);
}

// As parse_simple_number(), for at most eight characters after the sign, with no branch that depends on how
// many there are.
inline Value parse_short_number_padded(std::string_view text, char mark) {
  const size_t sign = *text.data() == '-' ? 1 : 0;
  const size_t size = text.size() - sign;
  if (size - 1 >= 8) return Value::null();
  // A digit in each byte, the last in the highest, with zeros before the first.
  constexpr uint64_t each = 0x0101010101010101;
  uint64_t digits = (load<uint64_t>(text.data() + sign) ^ each * '0') << (64 - 8 * size);
  int scale = 0;
  // Adding 0x76 sets the top bit of a byte that is over 9.
  if (const uint64_t others = ((digits + each * 0x76) | digits) & each * 0x80; others != 0) {
    const int bit = __builtin_ctzll(others) - 7;
    scale = 7 - bit / 8;
    if ((others & (others - 1)) != 0 || static_cast<char>((digits >> bit) ^ '0') != mark || scale == 0 ||
        static_cast<size_t>(scale) == size - 1) {
      return Value::null();
    }
    // The digits before the mark move up over it.
    const uint64_t before = (uint64_t{1} << bit) - 1;
    digits = (digits & before) << 8 | (digits & ~before << 8);
  }
  const int64_t units = join_eight_digits(digits);
  return Value::of_integer(sign != 0 ? -units : units, scale);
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
