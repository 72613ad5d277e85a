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

// A row's cells with commas between them, and quotes only where those are needed, which is how most files
// have them.
std::string_view plain_line(std::span<const Column> columns, std::span<const CellRun> runs, uint32_t row,
                            Arena& arena) {
  const Cells& first = columns[0].cells;
  const std::string_view line(first.raw(row).data(), runs[0].size(row) - 1);
  if (runs.size() == 1 && first.delimiter == ',' && first.quoting != Quoting::loose) return line;

  size_t size = padding;
  for (const CellRun& run : runs) size += 2 * run.size(row) + run.count;
  char* const start = arena.allocate(size);
  if (runs.size() == 1 &&
      find_padded(line, [](Sixteen bytes) { return needs_csv_quotes(bytes, ','); }) >= line.size()) {
    for (size_t done = 0; done < line.size(); done += 16) {
      const auto bytes = load<Sixteen>(line.data() + done);
      store(start + done, bytes == static_cast<uint8_t>(first.delimiter) ? Sixteen() + ',' : bytes);
    }
    return {start, line.size()};
  }
  char* to = start;
  for (const Column& column : columns)
    to = store(write_csv_padded(to, csv_text(column.cells.raw(row), arena), ','), ',');
  return {start, to - 1};
}

// The cells of a CSV file are hashed a line at a time. Empty ones at its end are nothing, as above.
void add_lines(std::span<const uint32_t> rows, std::span<const Column> columns, uint64_t* sums) {
  std::vector<uint64_t> seeds = {0};  // of the names of the first so many columns
  for (const Column& column : columns) seeds.push_back(hash_text(column.name, seeds.back()));
  const std::vector<CellRun> runs = runs_of(columns);
  Arena arena;
  for (const uint32_t row : rows) {
    std::string_view line = plain_line(columns, runs, row, arena);
    size_t width = columns.size();
    for (; line.ends_with(','); --width) line.remove_suffix(1);
    *sums++ += line.empty() ? 0 : hash_text(line, seeds[width]);
    arena.clear();
  }
}

}  // namespace

std::vector<uint64_t> hash_records(const Batch& batch) {
  std::vector<uint64_t> sums(batch.rows.size());
  Arena arena;
  std::vector<Column> line;
  for (const Column& column : batch.columns) {
    const Cells& cells = column.cells;
    const uint64_t seed = hash_text(column.name, 0);
    if (cells.encoding == Encoding::json) {
      add_cells(batch.rows, seed, sums.data(), [&](uint32_t row) { return cells.raw(row); });
    } else if (cells.encoding == Encoding::csv) {
      line.push_back(column);
    } else {
      add_cells(batch.rows, seed, sums.data(), [&](uint32_t row) { return cells.text(row, arena); });
    }
  }
  if (!line.empty()) add_lines(batch.rows, line, sums.data());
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
