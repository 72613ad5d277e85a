// Compiled once per target, with SLUICE_KERNELS naming the table to define. It must use no inline function
// that other files use too: the linker could pick this file's copy, with instructions that the processor
// lacks.

#include "libfilter/formats/simd/kernels.hpp"

#include <hwy/highway.h>

namespace filter {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Bit N of a mask stands for byte N of a 64-byte chunk.
using Mask = uint64_t;

template <typename Test>
HWY_INLINE Mask mask_where(const char* chunk, Test test) {
  const hn::CappedTag<uint8_t, 64> lanes;
  Mask mask = 0;
  for (size_t i = 0; i < 64; i += hn::Lanes(lanes)) {
    Mask bits = 0;
    hn::StoreMaskBits(lanes, test(hn::LoadU(lanes, reinterpret_cast<const uint8_t*>(chunk) + i)),
                      reinterpret_cast<uint8_t*>(&bits));
    mask |= bits << i;
  }
  return mask;
}

HWY_INLINE auto all(char byte) { return hn::Set(hn::CappedTag<uint8_t, 64>(), static_cast<uint8_t>(byte)); }

HWY_INLINE Mask mask_of(const char* chunk, char byte) {
  return mask_where(chunk, [byte](auto bytes) { return hn::Eq(bytes, all(byte)); });
}

template <typename Vector>
HWY_INLINE bool has_top_bit(Vector bytes) {
  const hn::CappedTag<int8_t, 64> lanes;
  return !hn::AllFalse(lanes, hn::Lt(hn::BitCast(lanes, bytes), hn::Zero(lanes)));
}

HWY_INLINE Mask first_bits(size_t count) { return count >= 64 ? ~Mask{0} : (Mask{1} << count) - 1; }

// Each bit becomes the parity of the bits up to it. For a mask of quotes, that is set from each opening quote
// up to, but not at, its closing one.
HWY_INLINE Mask running_parity(Mask mask) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
  // Multiplying by all ones, without carries, adds up every shift of the mask at once.
  const hn::Full128<uint64_t> pair;
  return hn::GetLane(hn::CLMulLower(hn::Set(pair, mask), hn::Set(pair, ~Mask{0})));
#else
  for (int shift = 1; shift < 64; shift *= 2) mask ^= mask << shift;
  return mask;
#endif
}

// All ones if the top bit is set.
HWY_INLINE Mask spread_top(Mask mask) { return 0 - (mask >> 63); }

// For each value of a byte, the positions of its set bits.
struct BitPositions {
  constexpr BitPositions() {
    for (uint32_t byte = 0; byte < 256; ++byte) {
      for (uint32_t bit = 0, count = 0; bit < 8; ++bit) {
        if ((byte >> bit & 1) != 0) of[byte][count++] = bit;
      }
    }
  }
  alignas(32) uint32_t of[256][8] = {};
};
constexpr BitPositions bit_positions;

// Each byte of the mask writes eight positions, and the next overwrites those that were not there. A loop
// over the bits would be mispredicted in every chunk.
HWY_INLINE uint32_t* write_positions(uint32_t* to, Mask mask, uint32_t base) {
  const hn::CappedTag<uint32_t, 8> lanes;
  // These lines were last read by another process, perhaps on another core.
  __builtin_prefetch(to + 512, 1);
  auto offset = hn::Set(lanes, base);
#pragma GCC unroll 8
  for (int shift = 0; shift < 64; shift += 8) {
    const auto byte = static_cast<uint8_t>(mask >> shift);
    for (size_t i = 0; i < 8; i += hn::Lanes(lanes)) {
      hn::StoreU(hn::Add(hn::Load(lanes, bit_positions.of[byte] + i), offset), lanes, to + i);
    }
    offset = hn::Add(offset, hn::Set(lanes, 8));
    to += __builtin_popcount(byte);
  }
  return to;
}

// Follows the quotes of CSV from chunk to chunk.
class QuoteTracker {
 public:
  bool is_idle() const { return (inside_ | closed_) == 0; }

  // `specials` are the chunk's delimiters and line ends, and `after_separator` says that the chunk before
  // ended in one. Returns the bytes that are inside quotes.
  HWY_INLINE Mask advance(Mask quotes, Mask specials, Mask after_separator) {
    const Mask inside = running_parity(quotes) ^ inside_;
    const Mask opens = quotes & inside;
    const Mask closes = quotes & ~inside;
    const Mask separators = specials & ~inside;
    const Mask cell_starts = separators << 1 | after_separator;
    const Mask after_close = closes << 1 | closed_;
    // A doubled quote looks like a close followed by an open.
    irregular |= (opens & ~(cell_starts | after_close)) | (after_close & ~(separators | opens));

    // Adding a cell's opening quote to the run of ordinary bytes behind it carries up to the first byte that
    // is not ordinary. If that is the quote that ends the cell, the cell had no need of quotes.
    if (needless == 0) {
      Mask sum = 0;
      const bool carry = __builtin_add_overflow(inside & ~specials, (opens & cell_starts) | carry_, &sum);
      const Mask reached = sum & closes;
      needless = (reached << 1 | reached_) & separators;
      reached_ = reached >> 63;
      carry_ = carry ? 1 : 0;
    }

    inside_ = spread_top(inside);
    closed_ = closes >> 63;
    return inside;
  }

  Mask irregular = 0;
  Mask needless = 0;

 private:
  Mask inside_ = 0;
  Mask closed_ = 0;
  Mask reached_ = 0;
  Mask carry_ = 0;
};

CsvScan scan_csv(const char* text, size_t size, char delimiter, uint32_t* positions, char* foreign) {
  CsvScan scan;
  QuoteTracker tracker;
  uint32_t* to = positions;
  Mask after_separator = 1;
  Mask quoted_ends = 0;
  size_t line_ends = 0;
  size_t foreign_size = 0;
  size_t was_foreign = 0;
  for (size_t at = 0; at < size; at += 64) {
    const char* const chunk = text + at;
    const Mask valid = first_bits(size - at);
    const Mask quotes = mask_of(chunk, '"') & valid;
    auto seen = all(0);
    char* copy_to = foreign + foreign_size;
    Mask ends = valid & mask_where(chunk, [&](auto bytes) {
                  const hn::CappedTag<uint8_t, 64> lanes;
                  hn::StoreU(bytes, lanes, reinterpret_cast<uint8_t*>(copy_to));
                  copy_to += hn::Lanes(lanes);
                  seen = hn::Or(seen, bytes);
                  return hn::Or(hn::Eq(bytes, all('\n')), hn::Eq(bytes, all('\r')));
                });
    // Every chunk is copied, but only a foreign one is kept, and the first byte after it, so that a character
    // which is cut short there stays so.
    const size_t is_foreign = has_top_bit(seen) ? 1 : 0;
    foreign_size += ((0 - is_foreign) & (size - at < 64 ? size - at : 64)) | (was_foreign & ~is_foreign);
    was_foreign = is_foreign;
    Mask separators = (mask_of(chunk, delimiter) & valid) | ends;
    if (quotes != 0 || !tracker.is_idle()) {
      const Mask inside = tracker.advance(quotes, separators, after_separator);
      scan.has_quotes = true;
      quoted_ends |= ends & inside;
      separators &= ~inside;
      ends &= ~inside;
    }
    after_separator = separators >> 63;
    line_ends += static_cast<size_t>(__builtin_popcountll(ends));
    to = write_positions(to, separators, static_cast<uint32_t>(at + 1));
  }
  scan.separators = static_cast<size_t>(to - positions);
  scan.line_ends = line_ends;
  scan.regular = tracker.irregular == 0 && tracker.is_idle();
  scan.foreign_size = foreign_size;
  scan.needless_quotes = tracker.needless != 0;
  scan.quoted_line_ends = quoted_ends != 0;
  return scan;
}

// The bytes that follow a backslash which is not itself escaped. `carry` is 1 if the chunk's first byte does.
HWY_INLINE Mask escaped_bytes(Mask backslashes, Mask& carry) {
  Mask escaped = carry;
  backslashes &= ~carry;
  // Unless two are neighbours, each escapes the byte after it.
  carry = backslashes >> 63;
  if ((backslashes & backslashes << 1) == 0) return escaped | backslashes << 1;
  while (backslashes != 0) {
    const Mask first = backslashes & (0 - backslashes);
    escaped |= first << 1;
    carry = first >> 63;
    backslashes &= ~(first | first << 1);
  }
  return escaped;
}

JsonScan scan_json(const char* text, size_t size) {
  JsonScan scan;
  Mask escape_carry = 0;
  Mask in_string = 0;
  int64_t depth = 0;
  for (size_t at = 0; at < size; at += 64) {
    const char* const chunk = text + at;
    const Mask quotes = mask_of(chunk, '"') & ~escaped_bytes(mask_of(chunk, '\\'), escape_carry);
    const Mask strings = running_parity(quotes) ^ in_string;
    in_string = spread_top(strings);
    // Square brackets and braces differ in one bit.
    const Mask outside = first_bits(size - at) & ~strings;
    const Mask opens =
        outside & mask_where(chunk, [](auto bytes) { return hn::Eq(hn::Or(bytes, all(0x20)), all('{')); });
    const Mask closes =
        outside & mask_where(chunk, [](auto bytes) { return hn::Eq(hn::Or(bytes, all(0x20)), all('}')); });
    if (depth > __builtin_popcountll(closes)) {
      depth += __builtin_popcountll(opens) - __builtin_popcountll(closes);
      continue;
    }
    for (Mask marks = opens | closes | (outside & mask_of(chunk, ',')); marks != 0; marks &= marks - 1) {
      const auto bit = static_cast<size_t>(__builtin_ctzll(marks));
      if ((opens >> bit & 1) != 0) {
        ++depth;
      } else if ((closes >> bit & 1) == 0) {
        if (depth == 0) scan.last_comma = at + bit;
      } else if (--depth == 0) {
        scan.last_close = at + bit;
      } else if (depth < 0) {
        scan.unmatched = at + bit;
        return scan;
      }
    }
  }
  return scan;
}

size_t find_json_marks(const char* text, size_t size, uint32_t* positions) {
  uint32_t* to = positions;
  for (size_t at = 0; at < size; at += 64) {
    const char* next = text + at + 1;
    Mask marks = first_bits(size - at) & mask_where(text + at, [&next](auto bytes) {
                   const hn::CappedTag<uint8_t, 64> lanes;
                   const auto after = hn::LoadU(lanes, reinterpret_cast<const uint8_t*>(next));
                   next += hn::Lanes(lanes);
                   const auto usual = hn::Or(hn::Eq(after, all('n')), hn::Eq(after, all('"')));
                   return hn::Or(hn::Or(hn::Eq(bytes, all('\n')), hn::Eq(bytes, all('\r'))),
                                 hn::AndNot(usual, hn::Eq(bytes, all('\\'))));
                 });
    // Most chunks have one mark or none, and this takes both without a branch.
    do {
      *to = static_cast<uint32_t>(at) + static_cast<uint32_t>(__builtin_ctzll(marks | Mask{1} << 63));
      to += marks != 0 ? 1 : 0;
      marks &= marks - 1;
    } while (marks != 0);
  }
  return static_cast<size_t>(to - positions);
}

}  // namespace

extern const Kernels SLUICE_KERNELS;
const Kernels SLUICE_KERNELS = {scan_csv, scan_json,
                                find_json_marks};  // NOLINT(readability-identifier-naming): a macro

}  // namespace filter
