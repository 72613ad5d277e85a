#include "libfilter/expr/functions/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "libfilter/expr/functions/arithmetic.hpp"
#include "libfilter/expr/functions/size_limit.hpp"
#include "libfilter/record/compare.hpp"

namespace filter {
namespace {

constexpr uint32_t most_width = 1'000'000;

// {[POSITION][:[[FILL]ALIGN][SIGN][#][0][WIDTH][,][.PRECISION][TYPE]]}, where a zero stands for what is left
// out.
struct Placeholder {
  size_t argument = 0;
  std::string_view fill = " ";
  char align = 0;
  char sign = 0;
  char prefix = 0;
  char zeros = 0;
  uint32_t width = 0;
  char separator = 0;
  std::optional<uint32_t> precision;
  char type = 0;

  bool needs_whole() const { return std::string_view("dxXob").find(type) != std::string_view::npos; }
  bool needs_number() const { return (sign | prefix | zeros | separator) != 0 || (type != 0 && type != 's'); }
};

char take_any(std::string_view& text, std::string_view choices) {
  if (text.empty() || std::ranges::find(choices, text[0]) == choices.end()) return 0;
  return std::exchange(text, text.substr(1))[0];
}

std::optional<uint32_t> take_count(std::string_view& text) {
  uint32_t count = UINT32_MAX;  // stays if there are too many digits
  const char* const end = std::from_chars(text.begin(), text.end(), count).ptr;
  if (end == text.begin()) return std::nullopt;
  text = {end, text.end()};
  return count;
}

// Returns whether the options, which follow the colon, are well formed.
bool read_options(std::string_view text, Placeholder& into) {
  const std::string_view first = first_characters(text, 1);
  if (text.substr(first.size()).find_first_of("<>^") == 0) {
    into.fill = first;
    text.remove_prefix(first.size());
  }
  into.align = take_any(text, "<>^");
  into.sign = take_any(text, "+- ");
  into.prefix = take_any(text, "#");
  into.zeros = take_any(text, "0");
  into.width = take_count(text).value_or(0);
  into.separator = take_any(text, ",_");
  if (take_any(text, ".") != 0) {
    into.precision = take_count(text);
    if (!into.precision) return false;
  }
  into.type = take_any(text, "sdxXobfeEgG%");
  const bool other_base = into.needs_whole() && into.type != 'd';
  if ((into.needs_whole() && into.precision) || (into.type == 's' && into.needs_number())) return false;
  return text.empty() && (other_base ? into.separator : into.prefix) == 0;
}

// Appends the pattern's own text, and calls `fill` for each placeholder. Returns a fault, or null.
template <typename Fill>
Value expand(std::string_view pattern, size_t values, std::string& out, Fill fill) {
  for (size_t next = 0; !pattern.empty();) {
    const bool doubled = pattern.starts_with("{{") || pattern.starts_with("}}");
    if (doubled || pattern[0] != '{') {
      out += pattern[0];
      pattern.remove_prefix(doubled ? 2 : 1);
      continue;
    }
    const size_t close = pattern.find('}');
    std::string_view inside = pattern.substr(1, close - 1);
    const std::optional<uint32_t> numbered = take_count(inside);
    Placeholder placeholder;
    placeholder.argument = (numbered ? size_t{*numbered} : next++) + 1;
    if (close == std::string_view::npos || placeholder.argument > values ||
        (!inside.empty() && take_any(inside, ":") == 0)) {
      return Value::fault(
          "has a placeholder with no value to fill it; write {} or {:.2f} for each value, and {{ for a "
          "brace");
    }
    if (!read_options(inside, placeholder))
      return Value::fault("has a malformed placeholder; sluice-expressions(7) shows the forms");
    if (std::max(placeholder.width, placeholder.precision.value_or(0)) > most_width)
      return Value::fault("asks for a width of over a million");
    fill(placeholder);
    pattern.remove_prefix(close + 1);
  }
  return Value::null();
}

struct Pattern {
  std::vector<std::pair<std::string, Placeholder>> parts;  // each with the text before it
  std::string rest;
  Value trouble = Value::null();  // a fault, if it is malformed after those
};

Pattern read_pattern(std::string_view text, size_t values) {
  Pattern pattern;
  pattern.trouble = expand(text, values, pattern.rest, [&](const Placeholder& placeholder) {
    pattern.parts.emplace_back(std::exchange(pattern.rest, {}), placeholder);
  });
  return pattern;
}

// Rounded as round() does it, and not as the nearest double would be.
Value spell_fixed(Value number, uint32_t places, Arena& arena) {
  if (number.is_number()) number = round_number(number, places, Rounding::half_away, arena);
  if (!number.is_number()) return number;
  if (!number.is_exact()) return Value::of_text(arena.copy(fmt::format("{:.{}f}", number.real(), places)));
  std::string text(text_of(number, arena));
  if (number.scale() == 0 && places > 0) text += '.';
  return Value::of_text(arena.copy(text.append(places - number.scale(), '0')));
}

// With a minus sign at most. Returns text, or a fault.
Value spell_number(Value number, const Placeholder& how, Arena& arena) {
  const uint32_t precision = how.precision.value_or(6);
  if (how.type == '%') number = multiply_numbers(number, Value::of_integer(100), arena);
  if (how.type == 'f' || how.type == '%') return spell_fixed(number, precision, arena);
  if (how.type == 0 && !how.precision) return Value::of_text(text_of(number, arena));
  if (!how.needs_whole()) {
    const std::string pattern = fmt::format("{{:.{}{}}}", precision, how.type == 0 ? 'g' : how.type);
    return Value::of_text(arena.copy(fmt::format(fmt::runtime(pattern), number.real())));
  }
  const Value whole = round_number(number, 0, Rounding::down, arena);
  if (!whole.is_exact() || compare_numbers(whole, number) != 0) return Value::fault("is not a whole number");
  return Value::of_text(
      arena.copy(fmt::format(fmt::runtime(fmt::format("{{:{}}}", how.type)), whole.decimal().units)));
}

// Adds the sign, the prefix, the separators and the zeros.
std::string dress_number(std::string_view spelled, const Placeholder& how) {
  std::string text;
  if (const char minus = take_any(spelled, "-"); minus != 0 || how.sign == '+' || how.sign == ' ')
    text += minus != 0 ? minus : how.sign;
  if (how.prefix != 0) text += {'0', how.type};
  const size_t start = text.size();
  const auto digits = static_cast<size_t>(std::ranges::find_if_not(spelled, is_digit) - spelled.begin());
  for (size_t i = 0; i < digits; ++i) {
    if (how.separator != 0 && i > 0 && (digits - i) % 3 == 0) text += how.separator;
    text += spelled[i];
  }
  text.append(spelled.substr(digits)).append(how.type == '%' ? "%" : "");
  if (how.zeros != 0 && how.align == 0 && text.size() < how.width)
    text.insert(start, how.width - text.size(), '0');
  return text;
}

void append_aligned(std::string& out, std::string_view text, const Placeholder& how, bool is_number) {
  const size_t slack = how.width == 0 ? 0 : how.width - std::min<size_t>(how.width, display_width(text));
  const bool right = how.align == '>' || (how.align == 0 && is_number);
  const size_t before = right ? slack : how.align == '^' ? slack / 2 : 0;
  for (size_t i = 0; i < before; ++i) out += how.fill;
  out += text;
  for (size_t i = before; i < slack; ++i) out += how.fill;
}

// Returns a fault, or null.
Value append_value(std::string& out, const Placeholder& how, Value value, Arena& arena) {
  const bool is_number = how.type == 0 && !how.needs_number() && (how.width > 0 || how.precision) &&
                         type_name(value, arena) == "number";
  if (!how.needs_number() && !(is_number && how.precision)) {
    const std::string_view text = text_of(value, arena);
    append_aligned(out, how.precision ? first_characters(text, *how.precision) : text, how, is_number);
    return Value::null();
  }
  const Value number = as_number(value, arena);
  const Value spelled = number.is_number() ? spell_number(number, how, arena) : number;
  if (spelled.is(Kind::text)) append_aligned(out, dress_number(spelled.chars(), how), how, true);
  return spelled.is(Kind::fault) ? spelled.blaming(static_cast<uint32_t>(how.argument)) : Value::null();
}

}  // namespace

Value format_values(const RowArguments& given) {
  Pattern varying;
  const auto* pattern = static_cast<const Pattern*>(given.node.prepared.get());
  if (pattern == nullptr) pattern = &(varying = read_pattern(given.text(0), given.size() - 1));
  std::string out;
  for (const auto& [before, placeholder] : pattern->parts) {
    if (out.size() > limits::record_bytes) return too_long();
    const Value trouble = append_value(out += before, placeholder, given[placeholder.argument], given.arena);
    if (trouble.is(Kind::fault)) return trouble;
  }
  return pattern->trouble.is(Kind::fault) ? pattern->trouble
                                          : text_within_limit(out += pattern->rest, given.arena);
}

void check_format(Node& node, Arena& /*constants*/) {
  const Node& text = node.children[0];
  if (!text.is_constant() || !text.constant.is(Kind::text)) return;
  const auto pattern =
      std::make_shared<Pattern>(read_pattern(text.constant.chars(), node.children.size() - 1));
  if (pattern->trouble.is(Kind::fault))
    text.syntax->refuse(fmt::format("this {}", pattern->trouble.reason()));
  node.prepared = pattern;
}

}  // namespace filter
