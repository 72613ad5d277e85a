// Compiled once per target, with SLUICE_KERNELS naming the table to define. It must use no inline function
// that other files use too: the linker could pick this file's copy, with instructions that the processor
// lacks.

#include "libfilter/base/simd/kernels.hpp"

#define XXH_INLINE_ALL
#include <hwy/highway.h>
#include <xxhash.h>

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

// For ASCII bytes that differ in their low four bits.
template <char... wanted, typename Vector>
HWY_INLINE auto is_among(Vector bytes) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
  // A byte is looked up by those bits, and only a wanted one finds itself.
  struct alignas(16) Table {
    constexpr Table() { ((of[wanted & 15] = wanted), ...); }
    uint8_t of[16] = {1};
  };
  static constexpr Table table;
  return hn::Eq(hn::TableLookupBytesOr0(hn::LoadDup128(hn::CappedTag<uint8_t, 64>(), table.of), bytes),
                bytes);
#else
  auto found = hn::FirstN(hn::CappedTag<uint8_t, 64>(), 0);
  ((found = hn::Or(found, hn::Eq(bytes, all(wanted)))), ...);
  return found;
#endif
}

template <typename Vector>
HWY_INLINE bool has_top_bit(Vector bytes) {
  const hn::CappedTag<int8_t, 64> lanes;
  return !hn::AllFalse(lanes, hn::Lt(hn::BitCast(lanes, bytes), hn::Zero(lanes)));
}

HWY_INLINE Mask first_bits(size_t count) { return count >= 64 ? ~Mask{0} : (Mask{1} << count) - 1; }

// Each bit becomes the parity of the bits up to it. For a mask of quotes, that is set from each opening quote
// up to, but not at, its closing one.
template <int widest = 32>
HWY_INLINE Mask parity_by_shifts(Mask mask) {
  if constexpr (widest > 1) mask = parity_by_shifts<widest / 2>(mask);
  return mask ^ mask << widest;
}

// The same, quicker for one mask alone.
HWY_INLINE Mask running_parity(Mask mask) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
  // Multiplying by all ones, without carries, adds up every shift of the mask at once.
  const hn::Full128<uint64_t> pair;
  return hn::GetLane(hn::CLMulLower(hn::Set(pair, mask), hn::Set(pair, ~Mask{0})));
#else
  return parity_by_shifts(mask);
#endif
}

// All ones if the top bit is set.
HWY_INLINE Mask spread_top(Mask mask) { return 0 - (mask >> 63); }

// For each value of a byte, the positions of its set bits.
struct BitPositions {
  constexpr BitPositions() {
    for (uint32_t byte = 0; byte < 256; ++byte) {
      for (uint8_t bit = 0, count = 0; bit < 8; ++bit) {
        if ((byte >> bit & 1) != 0) of[byte][count++] = bit;
      }
    }
  }
  uint8_t of[256][8] = {};
};
constexpr BitPositions bit_positions;

// Each byte of a mask writes eight positions, and the next overwrites those that were not there. A loop
// over the bits would be mispredicted in every chunk.
HWY_INLINE uint32_t* write_positions(uint32_t* to, const Mask* masks, size_t count, uint32_t base) {
  const hn::CappedTag<uint32_t, 8> lanes;
  const hn::Rebind<uint8_t, decltype(lanes)> narrow;
  auto offset = hn::Set(lanes, base);
  for (const Mask* mask = masks; mask != masks + count; ++mask) {
    // These lines were last read by another process, perhaps on another core.
    __builtin_prefetch(to + 512, 1);
#pragma GCC unroll 8
    for (size_t part = 0; part < 8; ++part) {
      const uint8_t byte = reinterpret_cast<const uint8_t*>(mask)[part];
      for (size_t i = 0; i < 8; i += hn::Lanes(lanes)) {
        hn::StoreU(hn::Add(hn::PromoteTo(lanes, hn::LoadU(narrow, bit_positions.of[byte] + i)), offset),
                   lanes, to + i);
      }
      offset = hn::Add(offset, hn::Set(lanes, 8));
      to += __builtin_popcount(byte);
    }
  }
  return to;
}

// CSV is scanned in strips, by several short loops over the strip's masks. They have no branches on the data,
// and the compiler takes those that follow the quotes several chunks at a time.
class CsvScanner {
 public:
  static constexpr size_t strip = 64;  // chunks

  CsvScanner(char delimiter, uint32_t* positions, char* foreign)
      : delimiter_(delimiter), positions_(positions), foreign_(foreign) {
    separators_[0] = Mask{1} << 63;
  }

  HWY_INLINE void take(const char* text, size_t size, uint32_t offset) {
    const size_t count = (size + 63) / 64;
    keep_foreign(text, size, classify(text, size));
    if ((in_quotes_ | closes_[0] >> 63 | any_of(quotes_, count)) != 0) follow_quotes(count);
    size_t line_ends = 0;
#pragma GCC unroll 4
    for (size_t i = 1; i <= count; ++i) line_ends += static_cast<size_t>(__builtin_popcountll(ends_[i]));
    scan_.line_ends += line_ends;
    scan_.separators = static_cast<size_t>(
        write_positions(positions_ + scan_.separators, separators_ + 1, count, offset + 1) - positions_);
    separators_[0] = separators_[count];
  }

  CsvScan finish() {
    scan_.regular = scan_.regular && (in_quotes_ | closes_[0] >> 63) == 0;
    return scan_;
  }

 private:
  // Entry 0 is for the chunk before the strip.
  using Masks = Mask[strip + 1];

  static HWY_INLINE Mask any_of(const Masks& masks, size_t count) {
    Mask any = 0;
    for (size_t i = 1; i <= count; ++i) any |= masks[i];
    return any;
  }

  // The bytes that follow those of the mask.
  static HWY_INLINE Mask after(const Masks& masks, size_t i) { return masks[i] << 1 | masks[i - 1] >> 63; }

  // Returns a bit for each chunk that is not ASCII.
  HWY_INLINE Mask classify(const char* text, size_t size) {
    const char delimiter = delimiter_;
    const size_t count = (size + 63) / 64;
    Mask foreign = 0;
    for (size_t i = 1; i <= count; ++i, text += 64) {
      auto seen = all(0);
      const Mask ends = mask_where(text, [&seen](auto bytes) {
        seen = hn::Or(seen, bytes);
        return is_among<'\n', '\r'>(bytes);
      });
      const Mask delimiters = mask_of(text, delimiter);
      quotes_[i] = mask_of(text, '"');
      separators_[i] = ends | delimiters;
      ends_[i] = ends;
      foreign |= Mask{has_top_bit(seen)} << (i - 1);
    }
    const Mask valid = first_bits(size - 64 * (count - 1));
    ends_[count] &= valid;
    separators_[count] &= valid;
    quotes_[count] &= valid;
    return foreign;
  }

  // A space ends each run of such chunks, so that a character which is cut short there stays so.
  HWY_INLINE void keep_foreign(const char* text, size_t size, Mask chunks) {
    const hn::CappedTag<uint8_t, 64> lanes;
    char* to = foreign_ + scan_.foreign_size;
    if (was_foreign_ && (chunks & 1) == 0) *to++ = ' ';
    was_foreign_ = (chunks >> 63) != 0;
    for (Mask rest = chunks; rest != 0; rest &= rest - 1) {
      const auto i = static_cast<size_t>(__builtin_ctzll(rest));
      for (size_t at = 0; at < 64; at += hn::Lanes(lanes)) {
        hn::StoreU(hn::LoadU(lanes, reinterpret_cast<const uint8_t*>(text) + 64 * i + at), lanes,
                   reinterpret_cast<uint8_t*>(to) + at);
      }
      to[64] = ' ';
      const size_t left = size - 64 * i;
      to += left <= 64 ? left : 65 - (chunks >> i >> 1 & 1);
    }
    scan_.foreign_size = static_cast<size_t>(to - foreign_);
  }

  HWY_INLINE void follow_quotes(size_t count) {
    scan_.has_quotes = true;
    Masks inside;
    Mask in_quotes = in_quotes_;
#pragma GCC unroll 4
    for (size_t i = 1; i <= count; ++i) {
      inside[i] = 0 - (in_quotes & 1);
      in_quotes += static_cast<Mask>(__builtin_popcountll(quotes_[i]));
    }
    in_quotes_ = in_quotes & 1;

    Masks ordinary;
    Mask quoted_ends = 0;
    for (size_t i = 1; i <= count; ++i) {
      const Mask in = inside[i] ^ parity_by_shifts(quotes_[i]);
      ordinary[i] = in & ~separators_[i];
      closes_[i] = quotes_[i] & ~in;
      quoted_ends |= ends_[i] & in;
      separators_[i] &= ~in;
      ends_[i] &= ~in;
    }
    scan_.quoted_line_ends = scan_.quoted_line_ends || quoted_ends != 0;

    Masks first_quotes;
    Mask irregular = 0;
    for (size_t i = 1; i <= count; ++i) {
      const Mask opens = quotes_[i] ^ closes_[i];
      const Mask cell_starts = after(separators_, i);
      const Mask after_close = after(closes_, i);
      // A doubled quote looks like a close followed by an open.
      irregular |= (opens & ~(cell_starts | after_close)) | (after_close & ~(separators_[i] | opens));
      first_quotes[i] = opens & cell_starts;
    }
    scan_.regular = scan_.regular && irregular == 0;
    if (!scan_.needless_quotes) find_needless(ordinary, first_quotes, count);
    closes_[0] = closes_[count];
  }

  // Adding a cell's opening quote to the run of ordinary bytes behind it carries up to the first byte that
  // is not ordinary. If that is the quote that ends the cell, the cell had no need of quotes.
  HWY_INLINE void find_needless(const Masks& ordinary, const Masks& first_quotes, size_t count) {
    Mask carry = carry_;
#pragma GCC unroll 4
    for (size_t i = 1; i <= count; ++i) {
      reached_[i] = ordinary[i] + (first_quotes[i] | carry);
      carry = reached_[i] < ordinary[i] ? 1 : 0;
    }
    carry_ = carry;
    Mask needless = 0;
    for (size_t i = 1; i <= count; ++i) needless |= after(reached_, i) & after(closes_, i) & separators_[i];
    reached_[0] = reached_[count];
    scan_.needless_quotes = needless != 0;
  }

  char delimiter_;
  uint32_t* positions_;
  char* foreign_;
  CsvScan scan_;
  bool was_foreign_ = false;
  Mask in_quotes_ = 0;
  Mask carry_ = 0;
  Masks quotes_ = {};
  Masks ends_ = {};
  Masks separators_ = {};
  Masks closes_ = {};
  Masks reached_ = {};
};

CsvScan scan_csv(const char* text, size_t size, char delimiter, uint32_t* positions, char* foreign) {
  constexpr size_t step = 64 * CsvScanner::strip;
  CsvScanner scanner(delimiter, positions, foreign);
  for (size_t at = 0; at < size; at += step)
    scanner.take(text + at, size - at < step ? size - at : step, static_cast<uint32_t>(at));
  return scanner.finish();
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

size_t find_json_marks(const char* text, size_t begin, size_t end, uint32_t* positions) {
  uint32_t* to = positions;
  // The first step is short, so that the others start cache lines.
  size_t step = 64 - reinterpret_cast<uintptr_t>(text + begin) % 64;
  Mask valid = first_bits(step);
  for (size_t at = begin; at < end; at += step, step = 64, valid = ~Mask{0}) {
    const char* next = text + at + 1;
    Mask marks = valid & mask_where(text + at, [&next](auto bytes) {
                   const hn::CappedTag<uint8_t, 64> lanes;
                   const auto after = hn::LoadU(lanes, reinterpret_cast<const uint8_t*>(next));
                   next += hn::Lanes(lanes);
                   return hn::AndNot(hn::And(is_among<'n', '"'>(after), hn::Eq(bytes, all('\\'))),
                                     is_among<'\n', '\r', '\\'>(bytes));
                 });
    // Most chunks have one mark or none, and this takes both without a branch.
    uint32_t* const first = to;
    to += __builtin_popcountll(marks);
    *first = static_cast<uint32_t>(at) + static_cast<uint32_t>(__builtin_ctzll(marks | Mask{1} << 63));
    for (uint32_t* more = first + 1; HWY_UNLIKELY(more < to); ++more) {
      marks &= marks - 1;
      *more = static_cast<uint32_t>(at) + static_cast<uint32_t>(__builtin_ctzll(marks));
    }
  }
  while (to != positions && to[-1] >= end) --to;
  return static_cast<size_t>(to - positions);
}

uint64_t checksum(const char* bytes, size_t size, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, size, seed);
}

}  // namespace

extern const Kernels SLUICE_KERNELS;
// NOLINTNEXTLINE(readability-identifier-naming): a macro
const Kernels SLUICE_KERNELS = {scan_csv, scan_json, find_json_marks, checksum};

}  // namespace filter
