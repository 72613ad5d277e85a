#include "libfilter/record/reading.hpp"

#include <fmt/format.h>
#include <strings.h>

#include "libfilter/record/dates.hpp"

namespace filter {
namespace {

// A number, a fault if the decimal mark is in doubt, or null if it is no number at all.
Value read_number(std::string_view text, DecimalMark mark, Arena& arena) {
  const auto [by_point, by_comma, has_marks] = parse_number(text, arena);
  if (!has_marks || (!by_point.is_number() && !by_comma.is_number())) return by_point;
  if (mark == DecimalMark::point || mark == DecimalMark::comma) {
    const Value number = mark == DecimalMark::point ? by_point : by_comma;
    if (number.is_number()) return number;
    return Value::fault(
        "has another decimal mark than the rest; check the source's --decimal-mark, or its --text");
  }
  if (!by_point.is_number()) return by_comma;
  if (!by_comma.is_number()) return by_point;
  if (mark == DecimalMark::open && text.find(',') == std::string_view::npos) return by_point;
  return Value::fault("could be thousands or decimals; give the source --decimal-mark . or --decimal-mark ,");
}

// Among other text, 1.2.10 is more likely a version than a date.
std::optional<DateText> find_date(std::string_view text, Content content) {
  const std::optional<DateText> date = scan_date(text);
  const bool version =
      date && date->short_year && content != Content::dates && text.find('.') != std::string_view::npos;
  return version ? std::nullopt : date;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    if (word.size() == text.size() && strncasecmp(word.data(), text.data(), text.size()) == 0) return true;
  }
  return false;
}

bool is_missing(std::string_view text) { return text.empty() || is_missing_marker(text); }

bool passes_through(Value value) { return value.is(Kind::null) || value.is(Kind::fault); }

// 12.0 is the key 12, as spreadsheets and data frames turn one into the other.
std::string_view without_zero_fraction(std::string_view text, char mark) {
  size_t size = text.size();
  while (size > 0 && text[size - 1] == '0') --size;
  if (size == text.size() || size < 2 || text[size - 1] != mark) return text;
  const std::string_view whole = text.substr(0, size - 1);
  if (!is_digit(whole.back())) return text;
  return whole.find_first_not_of("0123456789", whole[0] == '-' ? 1 : 0) == std::string_view::npos ? whole
                                                                                                  : text;
}

}  // namespace

Value as_number_slowly(Value value, Arena& arena) {
  if (passes_through(value)) return value;
  if (value.is_textual() || value.is(Kind::spelled)) {
    const std::string_view text = trim(value.chars());
    if (is_missing(text)) return Value::null();
    const Value number = read_number(text, value.style().mark, arena);
    if (number.is(Kind::fault) && value.is(Kind::text)) {
      return Value::fault(R"(could be thousands or decimals; read it with number(x, ".") or number(x, ","))");
    }
    if (!number.is(Kind::null)) return number;
  }
  return Value::fault("is not a number");
}

Value as_moment(Value value) {
  if (passes_through(value) || value.is_moment()) return value;
  if (value.is_textual()) {
    const std::string_view text = trim(value.chars());
    if (const Value day = read_iso_day(text); day.is(Kind::date)) return day;
    if (const auto date = scan_date(text)) return settle_date(*date, value.style());
    if (is_missing(text)) return Value::null();
  }
  return Value::fault("is not a date in a known spelling (date(x, format) reads others)");
}

Value as_boolean(Value value) {
  if (passes_through(value) || value.is(Kind::boolean)) return value;
  if (value.has_chars()) {
    const std::string_view text = trim(value.chars());
    if (is_one_of(text, {"true", "t", "yes", "y", "1"})) return Value::of_boolean(true);
    if (is_one_of(text, {"false", "f", "no", "n", "0"})) return Value::of_boolean(false);
    if (is_missing(text)) return Value::null();
  }
  if (value.is_number() && (value.real() == 0 || value.real() == 1))
    return Value::of_boolean(value.real() == 1);
  return Value::fault("is neither true nor false");
}

Value as_found(Value value, Arena& arena) {
  if (value.is(Kind::spelled)) return as_number(value, arena);
  if (!value.is_textual()) return value;
  if (is_null(value)) return Value::null();
  const std::string_view text = trim(value.chars());
  const Style style = value.style();
  if (style.content == Content::verbatim) return Value::of_text(text);

  const Value simple = parse_simple_number(text, simple_mark(style));
  if (simple.is_number()) return simple;
  if (const Value day = read_iso_day(text); day.is(Kind::date)) return day;
  if (const auto date = find_date(text, style.content)) return settle_date(*date, style);
  const Value number = read_number(text, style.mark, arena);
  return number.is(Kind::null) ? Value::of_text(text) : number;
}

Value as_typed(Value value, Arena& arena) {
  if (!value.is(Kind::cell)) return value;
  if (is_null(value)) {
    // Spaces are somebody's text, wherever the column is text.
    const bool spaces = !value.chars().empty() && value.style().content < Content::plain_numbers;
    if (!spaces) return Value::null();
  }
  if (value.style().content == Content::plain_numbers) {
    if (const auto number = plain_number(value.chars(), value.style().mark, arena)) {
      return Value::of_text(*number, Kind::spelled);
    }
  }
  return Value::of_text(value.chars());
}

std::string_view key_text(Value value, Arena& arena) {
  const std::string_view text = trim(text_of(value, arena));
  const Style style = value.is(Kind::cell) ? value.style() : Style();
  if (text.empty() || style.content == Content::verbatim) return composed(text, arena);
  if (style.content == Content::plain_numbers) {
    if (const auto number = plain_number(text, style.mark, arena)) return without_zero_fraction(*number, '.');
  }
  // One day is one key, however each file spells it.
  if (const auto date = value.is_textual() ? find_date(text, style.content) : std::nullopt;
      date && !date->has_time) {
    const Value day = settle_date(*date, style);
    if (day.is(Kind::date)) return text_of(day, arena);
  }
  return composed(without_zero_fraction(text, simple_mark(style)), arena);
}

std::string describe_fault(std::string_view subject, Value culprit, Value fault) {
  Arena arena;
  const std::string_view text = text_of(culprit, arena);
  const std::string shown = culprit.is_textual()     ? in_quotes(text)
                            : culprit.is(Kind::null) ? "null"
                                                     : printable(first_characters(text, 60));
  const std::string_view reason = fault.reason();
  const bool has_remedy = reason.find(';') != std::string_view::npos;
  return fmt::format(
      "{}{}{}{}{}", subject, subject.empty() ? shown + " " : " is " + shown,
      subject.empty() ? "" : ", which ", reason,
      has_remedy ? "" : "; mend it, use try(x, fallback), or set such records aside with --rejects FILE");
}

std::string_view type_name(Value value, Arena& arena) {
  const bool dates = value.is(Kind::cell) && value.style().content == Content::dates;
  if (dates && as_moment(value).is_moment()) value = as_moment(value);
  if (is_null(value)) return "null";
  switch (as_typed(value, arena).kind()) {
    case Kind::boolean: return "boolean";
    case Kind::date: return "date";
    case Kind::time: return "time";
    case Kind::text: return "text";
    case Kind::nested: return value.chars().starts_with('[') ? "list" : "object";
    default: return "number";
  }
}

}  // namespace filter
