#include "libfilter/driver/record_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace filter {
namespace {

uint64_t hash_text(std::string_view text, uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

// A sum, in which an empty cell is nothing: the order and the set of a batch's columns depend on its other
// records.
template <typename Text>
[[gnu::flatten]] void add_cells(std::span<const uint32_t> rows, uint64_t seed, uint64_t* sums, Text text_at) {
  for (const uint32_t row : rows) {
    const std::string_view text = text_at(row);
    *sums++ += text.empty() ? 0 : hash_text(text, seed);
  }
}

}  // namespace

std::vector<uint64_t> hash_records(const Batch& batch) {
  std::vector<uint64_t> sums(batch.rows.size());
  Arena arena;
  for (const Column& column : batch.columns) {
    const Cells& cells = column.cells;
    const uint64_t seed = hash_text(column.name, 0);
    if (cells.encoding == Encoding::json) {
      add_cells(batch.rows, seed, sums.data(), [&](uint32_t row) { return cells.raw(row); });
    } else if (cells.encoding == Encoding::csv) {
      add_cells(batch.rows, seed, sums.data(),
                [cells, &arena](uint32_t row) { return csv_text(cells.raw(row), arena); });
    } else {
      add_cells(batch.rows, seed, sums.data(), [&](uint32_t row) { return cells.text(row, arena); });
    }
  }
  if (batch.baggage.skipped.empty()) return sums;

  std::vector<uint64_t> merged;
  size_t next = 0;
  for (const Reject& reject : batch.baggage.skipped) {
    while (next < sums.size() && batch.rows[next] < reject.row) merged.push_back(sums[next++]);
    merged.push_back(hash_text(reject.record, 0));
  }
  merged.insert(merged.end(), sums.begin() + static_cast<ptrdiff_t>(next), sums.end());
  return merged;
}

}  // namespace filter
