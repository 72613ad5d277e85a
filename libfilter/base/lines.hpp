#pragma once

// A line ends with LF, CRLF or a lone CR, in any mixture.

#include <string_view>

namespace filter {

size_t count_line_ends(std::string_view text);

// The position just after the end of the line that `position` is in, or text.size().
size_t next_line(std::string_view text, size_t position);

// The size of the longest prefix made of whole lines. A CR at the very end does not count, as its LF may
// be yet to come.
size_t whole_lines(std::string_view text);

std::string_view without_line_end(std::string_view line);

}  // namespace filter
