// Checks UTF-8 with no branch on the characters. simdjson has such a check too, but loading it would take
// each source a third of the time of a small run.

#include <algorithm>
#include <array>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

constexpr size_t checked_at_once = 256;
constexpr size_t look_back = 3;

// Whether `test`, which is given an address, holds anywhere in a stretch.
template <typename Test>
bool anywhere(const uint8_t* stretch, Test test) {
  auto found = test(stretch);
#pragma GCC unroll 5
  for (size_t at = 16; at < checked_at_once; at += 16) found |= test(stretch + at);
  return lane_bits(found) != 0;
}

// Whether each byte may follow the three before it.
bool is_valid_stretch(const uint8_t* stretch) {
  const auto back = [](const uint8_t* at, size_t steps) { return load<Sixteen>(at - steps); };
  const auto goes_on = [&](const uint8_t* at) { return (back(at, 0) & 0xC0) == 0x80; };
  const auto is_awaited = [&](const uint8_t* at) { return (back(at, 1) >= 0xC0) | (back(at, 2) >= 0xE0); };
  // Most text has none of the leads that need a closer look.
  if (!anywhere(stretch,
                [&](const uint8_t* at) {
                  const Sixteen last = back(at, 1);
                  return (goes_on(at) ^ is_awaited(at)) | ((last & 0xDE) == 0xC0) | (last == 0xED) |
                         (last >= 0xF0);
                }) &&
      stretch[-2] < 0xF0 && stretch[-3] < 0xF0) {
    return true;
  }
  return !anywhere(stretch, [&](const uint8_t* at) {
    const Sixteen byte = back(at, 0);
    const Sixteen last = back(at, 1);
    const auto too_long =
        ((last & 0xFE) == 0xC0) | ((last == 0xE0) & (byte < 0xA0)) | ((last == 0xF0) & (byte < 0x90));
    const auto no_character =
        ((last == 0xED) & (byte >= 0xA0)) | ((last == 0xF4) & (byte >= 0x90)) | (last >= 0xF5);
    return (goes_on(at) ^ (is_awaited(at) | (back(at, 3) >= 0xF0))) | too_long | no_character;
  });
}

}  // namespace

bool is_valid_utf8(std::string_view text) {
  if (text.size() < checked_at_once) return valid_utf8_prefix(text) == text.size();
  // Up to and past the end, where a zero shows up a character that is cut short.
  for (size_t at = 0; at <= text.size(); at += checked_at_once) {
    if (at == 0 || is_ascii(text.substr(at - 1, 1)))
      at += find_byte(text.substr(at), [](auto byte) { return byte >= 0x80; });
    if (at >= look_back && at + checked_at_once <= text.size()) {
      if (!is_valid_stretch(reinterpret_cast<const uint8_t*>(&text[at]))) return false;
      continue;
    }
    std::array<uint8_t, look_back + checked_at_once> edge = {};
    const size_t back = std::min(at, look_back);
    std::ranges::copy(text.substr(at - back, back + checked_at_once), &edge[look_back - back]);
    if (!is_valid_stretch(&edge[look_back])) return false;
  }
  return true;
}

}  // namespace filter
