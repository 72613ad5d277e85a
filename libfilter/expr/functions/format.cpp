#include "libfilter/expr/functions/format.hpp"

#include <fmt/format.h>

#include <charconv>

#include "libfilter/expr/functions/arithmetic.hpp"

namespace filter {
namespace {

template <typename Plain>
Value append_formatted(std::string& out, std::string_view specification, Plain value) {
  try {
    fmt::format_to(std::back_inserter(out), fmt::runtime(fmt::format("{{:{}}}", specification)), value);
    return Value::null();
  } catch (const fmt::format_error&) {
    return Value::fault(
        "has a placeholder that is malformed, or does not suit its value; sluice-expressions(7) shows the "
        "forms");
  }
}

// Fixed decimals are rounded as round() does it, and not as the nearest double would be.
Value append_fixed(std::string& out, std::string_view specification, Value number, Arena& arena) {
  const size_t point = specification.rfind('.');
  int places = 6;
  if (point != std::string_view::npos)
    std::from_chars(&specification[point + 1], specification.end(), places);
  number = round_number(number, places, Rounding::half_away, arena);
  if (!number.is_exact())
    return number.is_number() ? append_formatted(out, specification, number.real()) : number;
  const Decimal exact = number.decimal();
  if (point != 0 || places > 100) {
    return append_formatted(
        out, specification,
        static_cast<long double>(exact.units) / static_cast<long double>(powers_of_ten[exact.scale]));
  }
  out += text_of(number, arena);
  if (exact.scale == 0 && places > 0) out += '.';
  out.append(static_cast<size_t>(std::max(0, places - exact.scale)), '0');
  return Value::null();
}

// Returns a fault, or null.
Value append_value(std::string& out, std::string_view specification, Value value, uint32_t position,
                   Arena& arena) {
  const size_t digits = specification.find_first_of("0123456789");
  if (digits != std::string_view::npos && specification.substr(digits).find_first_not_of("0123456789") > 6 &&
      specification.size() - digits > 6) {
    return Value::fault("asks for a width of over a million");
  }
  const char type = specification.empty() ? 's' : specification.back();
  const bool typed = is_letter(type) && type != 's';
  const bool signed_or_zeroed =
      !is_letter(type) && (specification.starts_with('0') || specification.starts_with('+'));
  if (!typed && !signed_or_zeroed) return append_formatted(out, specification, text_of(value, arena));

  const Value number = as_number(value, arena);
  if (!number.is_number()) return number.is(Kind::fault) ? number.blaming(position) : number;
  if (type == 'f') return append_fixed(out, specification, number, arena);
  const bool whole = number.is_exact() && reduced(number.decimal()).scale == 0;
  const bool wants_whole = std::string_view("dxXob").find(type) != std::string_view::npos;
  if (wants_whole && !whole) return Value::fault("is not a whole number").blaming(position);
  if (wants_whole || (whole && !typed))
    return append_formatted(out, specification, reduced(number.decimal()).units);
  return append_formatted(out, specification, number.real());
}

}  // namespace

Value format_values(const Arguments& given) {
  std::string out;
  uint32_t next = 1;
  for (std::string_view rest = given.text(0); !rest.empty();) {
    const bool doubled = rest.starts_with("{{") || rest.starts_with("}}");
    if (doubled || rest[0] != '{') {
      out += rest[0];
      rest.remove_prefix(doubled ? 2 : 1);
      continue;
    }
    const size_t close = rest.find('}');
    uint32_t numbered = 0;
    const char* const after = std::from_chars(rest.data() + 1, rest.end(), numbered).ptr;
    const uint32_t position = after == rest.data() + 1 ? next++ : numbered + 1;
    if (close == std::string_view::npos || (*after != ':' && *after != '}') || position == 0 ||
        position >= given.size()) {
      return Value::fault(
          "has a placeholder with no value to fill it; write {} or {:.2f} for each value, and {{ for a "
          "brace");
    }
    const std::string_view specification(after + (*after == ':' ? 1 : 0), rest.data() + close);
    const Value trouble = append_value(out, specification, given[position], position, given.arena);
    if (trouble.is(Kind::fault)) return trouble;
    rest.remove_prefix(close + 1);
  }
  return Value::of_text(given.arena.copy(out));
}

}  // namespace filter
