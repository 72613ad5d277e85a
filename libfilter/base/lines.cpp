#include "libfilter/base/lines.hpp"

#include "libfilter/base/bytes.hpp"

namespace filter {

size_t count_line_ends(std::string_view text) {
  size_t count = 0;
  size_t at = 0;
  while (at + 17 <= text.size()) {
    // A true comparison is -1 in its lane, so subtracting counts; a lane holds up to 255.
    Sixteen tally = {};
    for (int round = 0; round < 255 && at + 17 <= text.size(); ++round, at += 16) {
      const auto here = load<Sixteen>(text.data() + at);
      const auto next = load<Sixteen>(text.data() + at + 1);
      tally -= std::bit_cast<Sixteen>((here == '\n') | ((here == '\r') & (next != '\n')));
    }
    for (int lane = 0; lane < 16; ++lane) count += tally[lane];
  }
  for (; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n")) ++count;
  }
  return count;
}

size_t next_line(std::string_view text, size_t position) {
  position += find_byte(text.substr(position), [](auto byte) { return (byte == '\n') | (byte == '\r'); });
  if (position == text.size()) return position;
  return position + (text.substr(position, 2) == "\r\n" ? 2 : 1);
}

size_t whole_lines(std::string_view text) {
  size_t size = text.size() - (text.ends_with('\r') ? 1 : 0);
  while (size > 0 && !is_line_end(text[size - 1])) --size;
  return size;
}

std::string_view without_line_end(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace filter
