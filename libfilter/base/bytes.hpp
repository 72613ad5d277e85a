#pragma once

// Loops over short runs of bytes, sixteen at a time. They use the compiler's own vectors, which every
// target has, so they can be inlined anywhere.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace filter {

static_assert(std::endian::native == std::endian::little,
              "the stream format and the scans are little-endian");

// Functions named *_padded may touch this many bytes past the end of what they are given.
inline constexpr size_t padding = 64;

inline constexpr size_t huge_page = 2 << 20;

using Sixteen = uint8_t __attribute__((vector_size(16)));

template <typename Trivial>
inline Trivial load(const void* from) {
  Trivial value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename Trivial>
inline char* store(char* to, const Trivial& value) {
  std::memcpy(to, &value, sizeof value);
  return to + sizeof value;
}

inline char* copy(char* to, std::string_view text) {
  if (!text.empty()) std::memcpy(to, text.data(), text.size());
  return to + text.size();
}

// Most cells are short, and one fixed move beats a call that must first branch on the size.
inline char* copy_padded(char* to, std::string_view text) {
  std::memcpy(to, text.data(), 32);
  for (size_t done = 32; done < text.size(); done += 32) std::memcpy(to + done, text.data() + done, 32);
  return to + text.size();
}

// The same for most of a record, in steps long enough that their number is mostly the same, and so is
// predicted.
inline char* copy_long_padded(char* to, std::string_view text) {
  size_t done = 0;
  do {
    std::memcpy(to + done, text.data() + done, padding);
  } while ((done += padding) < text.size());
  return to + text.size();
}

// A bit for each lane that a comparison set.
template <typename Comparison>
inline uint32_t lane_bits(Comparison lanes) {
#ifdef __SSE2__
  using Chars = char __attribute__((vector_size(16)));
  return static_cast<uint32_t>(__builtin_ia32_pmovmskb128(std::bit_cast<Chars>(lanes)));
#else
  // The multiplication adds up the eight bytes of a half.
  const auto bits_of = [](uint64_t half) { return (half & 0x8040201008040201) * 0x0101010101010101 >> 56; };
  const auto halves = std::bit_cast<std::array<uint64_t, 2> >(lanes);
  return static_cast<uint32_t>(bits_of(halves[0]) | bits_of(halves[1]) << 8);
#endif
}

// The first of those lanes, or 16.
template <typename Comparison>
inline size_t first_set(Comparison lanes) {
  return std::countr_zero(lane_bits(lanes) | 0x10000U);
}

// The position of the first byte for which `test` holds, or at least text.size() if there is none.
// `test` takes Sixteen and returns a comparison.
template <typename Test>
inline size_t find_padded(std::string_view text, Test test) {
  for (size_t done = 0;; done += 16) {
    const size_t lane = first_set(test(load<Sixteen>(text.data() + done)));
    if (lane < 16 || done + 16 >= text.size()) return done + lane;
  }
}

// The same for text with nothing behind it. `test` must also take one uint8_t.
template <typename Test>
inline size_t find_byte(std::string_view text, Test test) {
  size_t done = 0;
  for (; done + 16 <= text.size(); done += 16) {
    const size_t lane = first_set(test(load<Sixteen>(text.data() + done)));
    if (lane < 16) return done + lane;
  }
  while (done < text.size() && !test(static_cast<uint8_t>(text[done]))) ++done;
  return done;
}

// 32 bytes, of which the first `size` are all ones and the others zero.
inline const char* first_bytes_mask(size_t size) {
  alignas(64) static constexpr std::array<uint64_t, 8> ones_then_zeros = {UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                                          UINT64_MAX};
  return reinterpret_cast<const char*>(ones_then_zeros.data()) + 32 - size;
}

// Up to sixteen bytes of `text`, with zeros in place of whatever follows it.
inline std::array<uint64_t, 2> first_bytes_padded(std::string_view text) {
  const char* const mask = first_bytes_mask(std::min<size_t>(text.size(), 16));
  return {load<uint64_t>(text.data()) & load<uint64_t>(mask),
          load<uint64_t>(text.data() + 8) & load<uint64_t>(mask + 8)};
}

// Whether `other` starts with the same bytes.
inline bool equals_padded(std::string_view text, const char* other) {
  for (size_t done = 0;; done += 16) {
    const size_t lane = first_set(load<Sixteen>(text.data() + done) != load<Sixteen>(other + done));
    if (done + lane >= text.size()) return true;
    if (lane < 16) return false;
  }
}

inline bool is_ascii(std::string_view text) {
  return find_byte(text, [](auto byte) { return byte >= 0x80; }) == text.size();
}

inline bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
inline bool is_letter(char c) { return static_cast<unsigned char>((c | 0x20) - 'a') < 26; }
inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }
inline bool is_space(char c) { return c == ' ' || c == '\t' || is_line_end(c); }

}  // namespace filter
