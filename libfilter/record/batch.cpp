#include "libfilter/record/batch.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "libfilter/record/builder.hpp"

namespace filter {
namespace {

constexpr uint32_t none = UINT32_MAX;

bool are_consecutive(std::span<const uint32_t> rows) {
  return std::ranges::adjacent_find(rows, [](uint32_t a, uint32_t b) { return b != a + 1; }) == rows.end();
}

// Fills in all but the last entry of the index, and puts the cells behind it.
void copy_cells(std::span<const CellRun> runs, std::span<const uint32_t> rows, char* data,
                size_t index_size) {
  auto* next_entry = reinterpret_cast<uint32_t*>(data);
  const uint32_t* const index_end = next_entry + index_size / sizeof(uint32_t);
  char* to = data + index_size;
  for (const uint32_t row : rows) {
    // A copy, which the compiler can keep in registers across the stores.
    for (const CellRun run : runs) {  // NOLINT(performance-for-range-copy)
      const uint32_t* const entry = run.entries(row);
      const uint32_t shift = static_cast<uint32_t>(to - data) - entry[0];
      // Four at a time; the next run overwrites any surplus.
      using Entries = uint32_t __attribute__((vector_size(16)));
      const uint32_t quick = next_entry + run.count + 3 < index_end ? run.count : run.count & ~3U;
      uint32_t i = 0;
      for (; i < quick; i += 4)
        store(reinterpret_cast<char*>(next_entry + i), load<Entries>(entry + i) + shift);
      for (; i < run.count; ++i) next_entry[i] = entry[i] + shift;
      next_entry += run.count;
      to = run.copy_row_padded(to, row);
    }
  }
}

Shapes gather_shapes(const Shapes& shapes, std::span<const uint32_t> rows) {
  Shapes result;
  if (!shapes.vary()) return result;
  std::vector<uint32_t> renumbered(shapes.count(), none);
  result.of_row.reserve(rows.size());
  for (const uint32_t row : rows) {
    uint32_t& number = renumbered[shapes.of_row[row]];
    if (number == none) number = result.add(shapes.list_of(row));
    result.of_row.push_back(number);
  }
  return result;
}

Origin gather_origin(const Origin& origin, std::span<const uint32_t> rows) {
  Origin result = {origin.files, origin.first_line, {}};
  if (rows.empty() || origin.files.empty()) return result;
  if (origin.of_row.empty() && are_consecutive(rows)) {
    result.first_line += rows.front();
    return result;
  }
  result.of_row.resize(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) result.of_row[i] = origin.packed(rows[i]) - origin.first_line;
  return result;
}

}  // namespace

Place Origin::unpack(uint64_t packed) const {
  const size_t file = packed >> line_bits;
  return file < files.size() ? Place{files[file], packed & ((uint64_t{1} << line_bits) - 1)} : Place{};
}

void Batch::vacate() {
  Batch vacant;
  vacant.rejects = std::move(rejects);
  *this = std::move(vacant);
}

void Batch::select_all(uint32_t count) {
  row_count = count;
  rows.resize(count);
  std::iota(rows.begin(), rows.end(), 0);
}

Batch Batch::offspring() const {
  Batch result;
  result.origin.files = origin.files;
  result.fields_known = fields_known;
  result.live = live;
  result.dress = dress;
  return result;
}

std::vector<std::string> Batch::names() const {
  std::vector<std::string> result;
  result.reserve(columns.size());
  for (const Column& column : columns) result.push_back(column.name);
  return result;
}

std::vector<uint32_t> Batch::used_columns() const {
  std::vector<uint32_t> used;
  if (!shapes.vary()) {
    used.resize(rows.empty() && !fields_known && dress == Dress::jsonl ? 0 : columns.size());
    std::iota(used.begin(), used.end(), 0);
    return used;
  }
  std::vector<bool> shape_seen(shapes.count());
  std::vector<bool> column_seen(columns.size());
  for (const uint32_t row : rows) {
    if (shape_seen[shapes.of_row[row]]) continue;
    shape_seen[shapes.of_row[row]] = true;
    for_each_field(row, [&](uint32_t position) {
      if (!column_seen[position]) used.push_back(position);
      column_seen[position] = true;
    });
  }
  return used;
}

void Batch::set_column(Column column) {
  const auto found = std::ranges::find(columns, column.name, &Column::name);
  const auto position = static_cast<uint32_t>(found - columns.begin());
  if (found == columns.end()) {
    columns.push_back(std::move(column));
  } else {
    *found = std::move(column);
  }
  shapes.change_each([&](std::vector<uint32_t>& list) {
    if (std::ranges::find(list, position) == list.end()) list.push_back(position);
  });
}

void Batch::keep_columns(std::span<const uint32_t> positions) {
  std::vector<uint32_t> renumbered(columns.size(), none);
  std::vector<Column> kept;
  for (const uint32_t position : positions) {
    renumbered[position] = static_cast<uint32_t>(kept.size());
    kept.push_back(std::move(columns[position]));
  }
  columns = std::move(kept);
  shapes.change_each([&](std::vector<uint32_t>& list) {
    for (uint32_t& position : list) position = renumbered[position];
    std::erase(list, none);
  });
}

std::optional<std::string> Batch::conform(std::span<const std::string> fields) {
  if (!std::ranges::equal(columns, fields, {}, &Column::name)) {
    std::unordered_map<std::string_view, size_t> wanted;
    for (size_t i = 0; i < fields.size(); ++i) wanted.emplace(fields[i], i);
    const Cells nulls = constant_cells(Value::null(), *this);
    std::vector<Column> arranged;
    arranged.reserve(fields.size());
    for (const std::string& name : fields) arranged.push_back({name, nulls});
    for (const uint32_t position : used_columns()) {
      const auto found = wanted.find(columns[position].name);
      if (found == wanted.end()) return columns[position].name;
      arranged[found->second].cells = columns[position].cells;
    }
    columns = std::move(arranged);
  }
  shapes = {};
  return std::nullopt;
}

std::optional<std::string> Batch::merge_namesakes() {
  std::unordered_map<std::string, uint32_t> first_named;
  std::vector<uint32_t> kept;
  for (uint32_t position = 0; position < columns.size(); ++position) {
    const auto [entry, is_new] = first_named.try_emplace(columns[position].name, position);
    if (is_new) {
      kept.push_back(position);
      continue;
    }
    if (!shapes.vary()) return columns[position].name;
    const uint32_t first = entry->second;
    ColumnBuilder merged(row_count);
    Arena arena;
    for (const uint32_t row : rows) {
      const auto has = [&](uint32_t field) { return std::ranges::count(shapes.list_of(row), field) > 0; };
      if (has(first) && has(position)) return columns[position].name;
      merged.set(row, columns[has(position) ? position : first].cells.value(row, arena));
    }
    columns[first].cells = merged.finish(*this);
    shapes.change_each([&](std::vector<uint32_t>& list) { std::ranges::replace(list, position, first); });
  }
  keep_columns(kept);
  return std::nullopt;
}

void Batch::reject(uint32_t row, ErrorClass kind, const std::string& message) {
  Arena arena;
  const Value record = (as_entered ? *as_entered : *this).record_as_object(row, arena);
  rejects.push_back({Error(kind, message, origin.place(row)), std::string(record.chars()), row});
}

Value Batch::record_as_object(uint32_t row, Arena& arena) const {
  JsonBuilder object(true, arena);
  for_each_field(row, [&](uint32_t position) {
    if (!is_hidden_field(columns[position].name))
      object.add(columns[position].name, columns[position].cells.value(row, arena));
  });
  return object.finish();
}

Compacted gather(const Batch& batch, std::span<const uint32_t> rows) {
  const size_t width = batch.columns.size();
  const size_t index_size = (rows.size() * width + 1) * sizeof(uint32_t);
  std::vector<CellRun> runs = runs_of(batch.columns);
  // Whole rows that follow each other are one long run.
  const bool is_one_run =
      runs.size() == 1 && runs[0].first.stride == width && !rows.empty() && are_consecutive(rows);
  if (is_one_run) runs[0].count *= static_cast<uint32_t>(rows.size());
  const std::span<const uint32_t> starts = rows.first(is_one_run ? 1 : rows.size());
  size_t size = index_size;
  for (const CellRun& run : runs) {
    for (const uint32_t row : starts) size += run.size(row);
  }
  check_batch_size(size);

  const BufferPtr buffer = Buffer::allocate(size);
  char* const data = buffer->data();
  auto* const index = reinterpret_cast<uint32_t*>(data);
  copy_cells(runs, starts, data, index_size);
  index[rows.size() * width] = static_cast<uint32_t>(size);

  Batch result = batch.offspring();
  result.columns = batch.columns;
  for (size_t i = 0; i < width; ++i) {
    Cells& cells = result.columns[i].cells;
    cells.data = data;
    cells.index = index + (rows.empty() ? 0 : i);
    cells.stride = static_cast<uint32_t>(width);
  }
  result.select_all(static_cast<uint32_t>(rows.size()));
  result.shapes = gather_shapes(batch.shapes, rows);
  result.origin = gather_origin(batch.origin, rows);
  result.buffers = {buffer};
  return {std::move(result), size};
}

void check_batch_size(size_t size) {
  if (size > INT32_MAX)
    fail(ErrorClass::system, "neighbouring records have grown past 2 GiB together, which is the limit");
}

}  // namespace filter
