#pragma once

#include <string_view>

#include "libfilter/base/bytes.hpp"

namespace filter {

uint32_t hash_long_text(std::string_view text);

// A short text is hashed as 32 bytes, which spares the branches on its size: the halves are added up, and
// folded through one wide multiplication.
[[gnu::always_inline]] inline uint32_t hash_padded(std::string_view text) {
  if (text.size() > 32) return hash_long_text(text);
  const auto word = [&](size_t i) {
    return load<uint64_t>(text.data() + 8 * i) & load<uint64_t>(first_bytes_mask(text.size()) + 8 * i);
  };
  __extension__ const auto product =
      static_cast<unsigned __int128>((word(0) ^ 0x9E3779B97F4A7C15) +
                                     std::rotl(word(2) * 0x165667B19E3779F9, 32)) *
      ((word(1) ^ 0xC2B2AE3D27D4EB4F) + std::rotl(word(3) * 0xD6E8FEB86659FD93, 32));
  const uint64_t folded = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  return static_cast<uint32_t>(folded * 0x9FB21C651E98DF25 >> 32);
}

}  // namespace filter
