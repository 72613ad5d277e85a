#include "libfilter/record/numbers.hpp"

#include <fast_float/fast_float.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <string>

#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

size_t leading_digits(std::string_view text) {
  size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  return count;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trim(text.substr(prefix.size()));
  return true;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text = trim(text.substr(0, text.size() - suffix.size()));
  return true;
}

bool take_currency(std::string_view& text) {
  static constexpr std::array<std::string_view, 16> signs = {"$", "€", "£", "¥", "₹", "₽", "₩", "₺",
                                                             "₪", "₫", "₴", "₦", "₱", "฿", "₿", "￥"};
  if (text.empty() || (is_digit(text.front()) && is_digit(text.back()))) return false;
  return std::ranges::any_of(signs,
                             [&](auto sign) { return take_prefix(text, sign) || take_suffix(text, sign); });
}

// In 5,- and 5.-- the dash stands for no cents, and is no minus. Returns its size, or 0.
size_t cents_dash(std::string_view text) {
  if (text.empty() || is_digit(text.back())) return 0;
  const size_t mark = text.find_last_of(".,");
  const std::string_view rest = mark == std::string_view::npos ? "" : text.substr(mark + 1);
  return rest == "-" || rest == "--" || rest == "–" ? rest.size() : 0;
}

// A number without its signs.
struct Body {
  std::string_view text;
  bool negative = false;
  bool percent = false;
};

Body strip_signs(std::string_view text) {
  Body body;
  const auto take_sign = [&] {
    if (text.starts_with('(') && text.ends_with(')')) {
      text = trim(text.substr(1, text.size() - 2));
      return body.negative = true;
    }
    body.negative =
        take_prefix(text, "-") || take_prefix(text, "−") || (cents_dash(text) == 0 && take_suffix(text, "-"));
    return body.negative || take_prefix(text, "+");
  };
  const bool has_sign = take_sign();
  if (take_currency(text)) {
    if (!has_sign) take_sign();
  } else {
    body.percent = take_suffix(text, "%");
  }
  body.text = text.substr(0, text.size() - cents_dash(text));
  return body;
}

// The separator of thousands that `text` starts with, or "".
std::string_view group_separator(std::string_view text, char mark) {
  if (text.starts_with(mark == '.' ? ',' : '.') || text.starts_with('\'')) return text.substr(0, 1);
  if (text.starts_with("’")) return "’";
  return text.starts_with(' ') || !is_ascii(text.substr(0, 1)) ? text.substr(0, leading_space(text)) : "";
}

// Respells a body with no separators and with a point. Returns "" if it is no number under `mark`.
std::string_view respell(std::string_view text, char mark, Arena& arena) {
  char* const start = arena.allocate(text.size());
  char* to = start;
  const auto take_digits = [&] {
    const size_t count = leading_digits(text);
    to = copy(to, text.substr(0, count));
    text.remove_prefix(count);
    return count;
  };

  size_t group = take_digits();
  if (const std::string_view separator = group_separator(text, mark); !separator.empty()) {
    if (group == 0 || group > 3 || *start == '0') return {};
    // India has pairs before the last three digits: 12,34,567.
    bool pairs = group < 3 && separator == ",";
    bool triples = true;
    while (true) {
      text.remove_prefix(separator.size());
      group = take_digits();
      if (!text.starts_with(separator)) break;
      pairs = pairs && group == 2;
      triples = triples && group == 3;
    }
    if (group != 3 || !(pairs || triples)) return {};
  }
  if (text.starts_with(mark)) {
    *to++ = '.';
    text.remove_prefix(1);
    group += take_digits();
  }
  if (group == 0) return {};
  if (text.starts_with('e') || text.starts_with('E')) {
    const size_t lead = text.size() > 1 && (text[1] == '+' || text[1] == '-') ? 2 : 1;
    to = copy(to, text.substr(0, lead));
    text.remove_prefix(lead);
    if (take_digits() == 0) return {};
  }
  return text.empty() ? std::string_view(start, static_cast<size_t>(to - start)) : "";
}

std::optional<Decimal> exact_value(std::string_view spelling, int exponent) {
  Int128 units = 0;
  bool fraction = false;
  size_t at = 0;
  for (; at < spelling.size() && (is_digit(spelling[at]) || spelling[at] == '.'); ++at) {
    if (spelling[at] == '.') {
      fraction = true;
      continue;
    }
    if (units >= powers_of_ten[Decimal::most_digits - 1]) return std::nullopt;
    units = units * 10 + (spelling[at] - '0');
    exponent -= fraction ? 1 : 0;
  }
  if (at < spelling.size()) {
    if (spelling.size() - at > 6) return std::nullopt;
    exponent += std::stoi(std::string(spelling.substr(at + 1)));
  }
  return shift({units, 0}, exponent);
}

Value read_body(const Body& body, char mark, Arena& arena) {
  const std::string_view spelling = respell(body.text, mark, arena);
  if (spelling.empty()) return Value::null();
  if (const auto exact = exact_value(spelling, body.percent ? -2 : 0)) {
    return Value::of_decimal({body.negative ? -exact->units : exact->units, exact->scale}, arena);
  }
  double real = 0;
  fast_float::from_chars(spelling.data(), spelling.data() + spelling.size(), real);
  const Value value = Value::of_real((body.negative ? -real : real) / (body.percent ? 100 : 1));
  return value.is_number() ? value : Value::null();
}

// Identifiers look like numbers with too many digits, or with a bare exponent, as in 12E3.
bool is_plain_json_number(std::string_view text) {
  if (text.empty() || json_number_size(text) != text.size()) return false;
  size_t exponent = 0;
  while (exponent < text.size() && (text[exponent] | 0x20) != 'e') ++exponent;
  const std::string_view mantissa = text.substr(0, exponent);
  if (exponent < text.size()) {
    const bool bare = is_digit(text[exponent + 1]) && mantissa.find('.') == std::string_view::npos;
    if (bare || text.size() - exponent > 5) return false;
  }
  if (mantissa.size() <= 18) return true;
  const size_t first = std::min(mantissa.find_first_not_of("-0."), mantissa.size());
  return std::ranges::count_if(mantissa.substr(first), is_digit) <= 18;
}

}  // namespace

NumberReadings parse_number(std::string_view text, Arena& arena) {
  if (text.empty() || is_letter(text[0]) ||
      find_byte(text, [](auto byte) { return (byte >= '0') & (byte <= '9'); }) == text.size()) {
    return {Value::null(), Value::null(), false};
  }
  const Body body = strip_signs(text);
  const bool has_marks = body.text.find_first_of(".,") != std::string_view::npos;
  const Value by_point = read_body(body, '.', arena);
  return {by_point, has_marks ? read_body(body, ',', arena) : by_point, has_marks};
}

size_t json_number_size(std::string_view text) {
  size_t at = text.starts_with('-') ? 1 : 0;
  const auto take_digits = [&] {
    const size_t count = leading_digits(text.substr(at));
    at += count;
    return count;
  };
  const size_t whole = take_digits();
  if (whole == 0 || (whole > 1 && text[at - whole] == '0')) return 0;
  if (at < text.size() && text[at] == '.') {
    ++at;
    if (take_digits() == 0) return 0;
  }
  if (at < text.size() && (text[at] | 0x20) == 'e') {
    at += at + 1 < text.size() && (text[at + 1] == '+' || text[at + 1] == '-') ? 2 : 1;
    if (take_digits() == 0) return 0;
  }
  return at;
}

std::optional<std::string_view> plain_number(std::string_view text, DecimalMark mark, Arena& arena) {
  text = trim(text);
  const bool point_is_safe = mark == DecimalMark::open || mark == DecimalMark::point;
  if (is_plain_json_number(text) && (point_is_safe || text.find('.') == std::string_view::npos)) return text;

  // A sign that is dropped must be a minus: +44 and $5 say more than their numbers.
  const auto [body, negative, percent] = strip_signs(text);
  const size_t dropped = text.size() - body.size();
  const bool bracketed = text.starts_with('(');
  const size_t minus = !negative               ? 0
                       : bracketed             ? 2
                       : text.starts_with("−") ? std::string_view("−").size()
                                               : 1;
  if (dropped != minus || body.empty() || !is_digit(body[0])) return std::nullopt;
  // Where nothing has decimals, (3) and 3- are more likely a footnote and a grade.
  if (mark == DecimalMark::open && !(text.starts_with("−") && is_plain_json_number(body)))
    return std::nullopt;
  std::string_view spelling = respell(body, mark == DecimalMark::comma ? ',' : '.', arena);
  if (mark == DecimalMark::open_strict) {
    const std::string_view by_comma = respell(body, ',', arena);
    if (spelling.empty() == by_comma.empty()) return std::nullopt;
    if (spelling.empty()) spelling = by_comma;
  }
  if (!is_plain_json_number(spelling)) return std::nullopt;
  return negative ? arena.copy("-" + std::string(spelling)) : spelling;
}

bool is_missing_marker(std::string_view text) {
  static constexpr std::array<std::string_view, 5> markers = {"na", "n/a", "null", "nan", "#n/a"};
  if (text.empty() || ((text[0] | 0x20) != 'n' && text[0] != '#')) return false;
  return std::ranges::any_of(markers, [&](std::string_view marker) {
    return marker.size() == text.size() && strncasecmp(marker.data(), text.data(), text.size()) == 0;
  });
}

}  // namespace filter
