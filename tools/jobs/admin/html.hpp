#pragma once

// HTML in which text cannot become markup: only a format's own literal can.

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "libfilter/base/unicode.hpp"

namespace filter {

struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
};

// Safe in an element, or in an attribute in double quotes.
inline std::string as_markup(std::string_view text) {
  std::string markup;
  bool is_first = true;
  for (const std::string& line : split(text, '\n')) {
    if (!std::exchange(is_first, false)) markup += '\n';
    for (const char c : printable(line))
      markup += c == '<'   ? "&lt;"
                : c == '>' ? "&gt;"
                : c == '&' ? "&amp;"
                : c == '"' ? "&quot;"
                           : std::string{c};
  }
  return markup;
}
inline const std::string& as_markup(const Html& part) { return part.markup; }
template <typename Number>
  requires std::is_arithmetic_v<Number>
Number as_markup(Number number) {
  return number;
}

template <typename... Arguments>
Html html(fmt::format_string<decltype(as_markup(std::declval<const Arguments&>()))...> format,
          const Arguments&... arguments) {
  return {fmt::format(format, as_markup(arguments)...)};
}

}  // namespace filter
