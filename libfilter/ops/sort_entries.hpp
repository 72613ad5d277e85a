#pragma once

// Sorting in memory moves small entries, each with the start of its key, and leaves the items where they are.

#include <array>
#include <span>
#include <vector>

#include "libfilter/ops/items.hpp"
#include "libfilter/ops/store.hpp"

namespace filter {

// Slices of sorted items are cut by these rough sizes, which an entry has room for.
inline uint64_t size_class(Item item) { return std::bit_width(item.bytes().size()); }

struct SortEntry {
  std::array<uint64_t, 2> prefix;
  // From the top: the chunk, the offset in it, the size class, and whether the key goes on past the prefix.
  // It therefore ascends with the input, and breaks ties.
  uint64_t place;

  static constexpr int offset_shift = 7;
  static constexpr int chunk_shift = offset_shift + 32;

  bool key_goes_on() const { return (place & 1) != 0; }
  uint64_t size_class() const { return place >> 1 & 63; }
  Item item(std::span<const Store::Kept> chunks) const {
    return Item(chunks[place >> chunk_shift].bytes.data() + static_cast<uint32_t>(place >> offset_shift));
  }
};

// For a chunk whose number is yet to be added to each place.
std::vector<SortEntry> make_sort_entries(std::string_view items);

// Stable. Leaves the prefixes meaningless.
void sort_entries(std::span<SortEntry> entries, std::span<const Store::Kept> chunks, size_t threads);

}  // namespace filter
