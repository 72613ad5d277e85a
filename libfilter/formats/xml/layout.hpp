#pragma once

#include <string_view>

#include "libfilter/base/bytes.hpp"

namespace filter {

// White space at either end of an element's text is a pretty-printer's if it has a line break in it.
inline std::string_view without_layout(std::string_view text) {
  size_t size = 0;
  bool breaks = false;
  for (; size < text.size() && is_space(text[size]); ++size) breaks = breaks || text[size] == '\n';
  if (breaks) text.remove_prefix(size);
  breaks = false;
  for (size = text.size(); size > 0 && is_space(text[size - 1]); --size)
    breaks = breaks || text[size - 1] == '\n';
  return breaks ? text.substr(0, size) : text;
}

}  // namespace filter
