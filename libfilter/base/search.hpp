#pragma once

#include <string_view>

#include "libfilter/base/bytes.hpp"

namespace filter {

// As text.find(part). That stops at every byte like the part's first; here its last must be in place too.
inline size_t search_padded(std::string_view text, std::string_view part) {
  if (part.empty()) return 0;
  const auto first = static_cast<uint8_t>(part.front());
  const auto last = static_cast<uint8_t>(part.back());
  for (size_t at = 0; at + part.size() <= text.size();) {
    const size_t lane =
        first_set((load<Sixteen>(&text[at]) == first) & (load<Sixteen>(&text[at + part.size() - 1]) == last));
    at += lane;
    if (lane == 16 || at + part.size() > text.size()) continue;
    if (part.size() <= 2 || text.substr(at, part.size()) == part) return at;
    ++at;
  }
  return std::string_view::npos;
}

}  // namespace filter
