#pragma once

// Text is UTF-8. A byte that is not counts as one character, and passes through unchanged.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/base/arena.hpp"

namespace filter {

size_t count_characters(std::string_view text);

// The first `count` characters, or all of them.
std::string_view first_characters(std::string_view text, size_t count);

char* encode_character(char* to, uint32_t code_point);

bool is_valid_utf8(std::string_view text);

// The size of the longest prefix that is valid UTF-8.
size_t valid_utf8_prefix(std::string_view text);

std::string_view to_upper_padded(std::string_view text, Arena& arena);
std::string_view to_lower_padded(std::string_view text, Arena& arena);

// Normal form C. Returns `text` itself where that cannot change it.
std::string_view composed(std::string_view text, Arena& arena);

// What is left of a name when letter case and normal form are set aside.
std::string folded(std::string_view name);

// The size in bytes of the space character, of any kind, that `text` starts with; else 0.
size_t leading_space(std::string_view text);

std::string_view trim_slowly(std::string_view text);

// Without spaces of any kind at either end.
inline std::string_view trim(std::string_view text) {
  const auto graphic = [](char c) { return static_cast<signed char>(c) > ' '; };
  return text.empty() || (graphic(text.front()) && graphic(text.back())) ? text : trim_slowly(text);
}

// Columns on a terminal.
size_t display_width(std::string_view text);

// The longest prefix that fits in `width` columns.
std::string_view first_columns(std::string_view text, size_t width);

// With control characters and invalid bytes escaped, so that data cannot steer a terminal.
std::string printable(std::string_view text);

// Printable, cut to a length that suits a message, and in double quotes.
std::string in_quotes(std::string_view text);

std::vector<std::string> split(std::string_view text, char separator);

}  // namespace filter
