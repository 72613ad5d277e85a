#include "libfilter/formats/sql/values.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "libfilter/record/dates.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

constexpr int64_t largest_exact_in_double = int64_t{1} << 53;

bool fits_double(int64_t integer) {
  return integer >= -largest_exact_in_double && integer <= largest_exact_in_double;
}

std::string significant_digits(std::string_view number) {
  std::string digits;
  for (const char c : number.substr(0, number.find_first_of("eE"))) {
    if (is_digit(c) && (c != '0' || !digits.empty())) digits += c;
  }
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits;
}

// The 64-bit integer or the double that gives a number's digits back; null if neither does.
Value machine_number(std::string_view text) {
  const Value simple = parse_simple_number(text, '.');
  if (simple.is(Kind::decimal)) {
    if (simple.scale() == 0) return simple;
    // Any 15 digits survive a double.
    if (std::abs(simple.units()) < 1'000'000'000'000'000) return Value::of_real(simple.real());
  }
  if (text.find_first_of(".eE") == std::string_view::npos) {
    int64_t integer = 0;
    const bool fits = std::from_chars(text.begin(), text.end(), integer).ec == std::errc();
    return fits ? Value::of_integer(integer) : Value::null();
  }
  double real = 0;
  fast_float::from_chars(text.begin(), text.end(), real);
  const std::string digits = significant_digits(text);
  if (digits.empty()) return Value::of_real(0);
  if (digits.size() > 17 || !std::isfinite(real)) return Value::null();
  const bool same = significant_digits(fmt::format("{:.{}e}", real, digits.size() - 1)) == digits;
  return same ? Value::of_real(real) : Value::null();
}

unsigned kind_of(Value value, Arena& arena) {
  switch (value.kind()) {
    case Kind::null: return 0;
    case Kind::boolean: return Fit::boolean;
    case Kind::real: return Fit::real;
    case Kind::date: return Fit::date;
    case Kind::time: return value.time().nanoseconds % 1000 == 0 ? Fit::time : Fit::text;
    case Kind::nested: return Fit::nested;
    case Kind::text: return Fit::text;
    default: break;
  }
  const Value number = machine_number(text_of(value, arena));
  if (number.is(Kind::decimal)) return fits_double(number.units()) ? Fit::small_integer : Fit::large_integer;
  return number.is(Kind::real) ? Fit::short_decimal : Fit::long_number;
}

// Whether a database would read it as a number. It has no plus sign in front.
bool is_numeral(std::string_view text) {
  const size_t first = text.find_first_not_of("-.");
  double ignored = 0;
  return first != std::string_view::npos && is_digit(text[first]) &&
         fast_float::from_chars(text.begin(), text.end(), ignored).ptr == text.end();
}

// Text for a column of numbers: the number's spelling, a fault for a code such as 007, +44 or 12E3, or else
// the same text, for the database to keep or refuse.
Value as_numeral(Value text) {
  const std::string_view trimmed = trim(text.chars());
  const std::string_view numeral = trimmed.substr(trimmed.starts_with('+') ? 1 : 0);
  if (!is_numeral(numeral)) return text;
  const bool is_code =
      numeral.find('.') == std::string_view::npos && numeral.find('-', 1) == std::string_view::npos &&
      (json_number_size(trimmed) != trimmed.size() || numeral.find('E') != std::string_view::npos);
  if (is_code) {
    return Value::fault(
        "its column of numbers would change; make that column text, or convert the field with number()");
  }
  return Value::of_text(numeral, Kind::spelled);
}

Value number_for(Holds column, Value value, Arena& arena) {
  Value typed = as_typed(value, arena);
  if (typed.is(Kind::text) && column != Holds::anything) {
    const bool has_point = typed.chars().find('.') != std::string_view::npos;
    typed = as_numeral(typed);
    // In its own file, 1.234 may be a thousand and more.
    if (typed.is(Kind::spelled) && has_point && simple_mark(value.style()) != '.') {
      typed = as_number(value, arena);
    }
  }
  if (column == Holds::exact || !(typed.is(Kind::spelled) || typed.is_exact())) return typed;

  const std::string_view spelling = text_of(typed, arena);
  const Value number = machine_number(spelling);
  const bool rounded = column == Holds::real && number.is(Kind::decimal) && !fits_double(number.units());
  if (number.is_number() && !rounded) return number;
  if (column == Holds::anything) return Value::of_text(spelling);
  return Value::fault("has more digits than its column keeps; make that column text, or round() the field");
}

// The database would read 03/04/2024 by its own settings, not by the file's.
Value moment_for(Holds column, Value value, Arena& arena) {
  const bool known = value.is_moment() || (value.is_textual() && scan_date(trim(value.chars())));
  if (!known) return as_typed(value, arena);
  const Value moment = as_moment(value);
  if (column == Holds::date && moment.is(Kind::time)) {
    const Time time = moment.time();
    if (time.nanoseconds != 0 || (time.seconds + int64_t{time.offset} * 60) % seconds_per_day != 0)
      return Value::fault("would lose its time of day in a column of dates; convert the field with date()");
  }
  return moment;
}

}  // namespace

void Fit::add(const Cells& cells, std::span<const uint32_t> rows) {
  Arena arena;
  for (const uint32_t row : rows) {
    if ((seen_ & text) != 0) return;
    seen_ |= kind_of(as_typed(cells.value(row, arena), arena), arena);
  }
}

Value value_for(Holds column, Value value, Arena& arena) {
  if (column == Holds::date || column == Holds::time) return moment_for(column, value, arena);
  if (column != Holds::text) return number_for(column, value, arena);
  const bool null = is_null(value) && as_typed(value, arena).is(Kind::null);
  return null ? Value::null() : Value::of_text(text_of(value, arena));
}

}  // namespace filter
