#include "libfilter/ops/row_packer.hpp"

#include <algorithm>

#include "libfilter/record/builder.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

// A packed row is its layout << 1 | wide, its place, where each cell ends, and the cells with their gap
// bytes. The ends take a byte each, or four if the row is wide.
constexpr size_t header_size = sizeof(uint32_t) + sizeof(uint64_t);

struct PackedRow {
  PackedRow(std::string_view row, size_t width)
      : wide((load<uint32_t>(row.data()) & 1) != 0),
        place(load<uint64_t>(row.data() + 4)),
        ends(row.data() + header_size),
        cells(ends + width * (wide ? 4 : 1), row.end()) {}

  static uint32_t layout(std::string_view row) { return load<uint32_t>(row.data()) >> 1; }
  uint32_t end(size_t cell) const {
    return wide ? load<uint32_t>(ends + 4 * cell) : static_cast<uint8_t>(ends[cell]);
  }

  bool wide;
  uint64_t place;
  const char* ends;
  std::string_view cells;
};

bool reads_alike(const Cells& a, const Cells& b) {
  return a.encoding == b.encoding && a.delimiter == b.delimiter && a.style == b.style;
}

size_t total_size(std::span<const std::string_view> rows) {
  size_t size = 0;
  for (const std::string_view row : rows) size += row.size();
  return size;
}

}  // namespace

inline size_t RowPacker::Plan::cell_bytes(const Shape& shape, uint32_t row) {
  size_t size = 0;
  for (const CellRun& run : shape.runs) size += run.size(row);
  return size;
}

size_t RowPacker::Plan::most_bytes(uint32_t row) const {
  const Shape& shape = shape_of(row);
  return header_size + 4 * size_t{shape.width} + cell_bytes(shape, row);
}

char* RowPacker::Plan::pack(char* to, uint32_t row) const {
  const Shape& shape = shape_of(row);
  const bool wide = cell_bytes(shape, row) > UINT8_MAX;
  char* ends = store(store(to, shape.layout << 1 | (wide ? 1 : 0)), places_(row));
  char* const start = ends + size_t{shape.width} * (wide ? 4 : 1);
  to = start;
  for (const CellRun& run : shape.runs) {
    const uint32_t count = run.count;
    const uint32_t* const entry = run.entries(row);
    const uint32_t shift = static_cast<uint32_t>(to - start) - entry[0];
    for (uint32_t i = 1; i <= count; ++i)
      ends = wide ? store(ends, entry[i] + shift) : store(ends, static_cast<uint8_t>(entry[i] + shift));
    to = run.copy_row_padded(to, row);
  }
  return to;
}

RowPacker::Plan RowPacker::plan(const Batch& batch) {
  Plan plan;
  plan.places_ = files_.places(batch);
  plan.shape_of_row_ = batch.shapes.of_row;
  plan.shapes_.resize(batch.shapes.vary() ? batch.shapes.count() : 1);
  std::vector<bool> planned(plan.shapes_.size());
  for (const uint32_t row :
       std::span(batch.rows)
           .first(batch.shapes.vary() ? batch.rows.size() : std::min<size_t>(batch.rows.size(), 1))) {
    const size_t number = batch.shapes.vary() ? batch.shapes.of_row[row] : 0;
    if (planned[number]) continue;
    planned[number] = true;
    Plan::Shape& shape = plan.shapes_[number];
    Layout layout;
    batch.for_each_field(row, [&](uint32_t position) { layout.push_back(batch.columns[position]); });
    shape.runs = runs_of(layout);
    shape.width = static_cast<uint32_t>(layout.size());
    shape.layout = layout_number(std::move(layout));
  }
  return plan;
}

uint32_t RowPacker::layout_number(Layout layout) {
  // Quoting is left out, and the loosest is taken for all, so that the blocks of one file have one layout.
  WireWriter description;
  Quoting quoting = Quoting::none;
  for (auto& [name, cells] : layout) {
    description.put_text(name);
    description.put(std::array{static_cast<int>(cells.encoding), int{cells.delimiter},
                               int{cells.style.pack()}, int{cells.style.century_from}});
    quoting = std::max(quoting, cells.quoting);
    cells.data = nullptr;
    cells.index = nullptr;
  }
  const std::lock_guard lock(mutex_);
  quoting_ = std::max(quoting_, quoting);
  const auto [entry, is_new] = layout_numbers_.try_emplace(description.bytes(), layouts_.size());
  if (is_new) layouts_.push_back(std::move(layout));
  return entry->second;
}

void RowPacker::note(const Batch& batch) {
  if (!dress_) dress_ = batch.dress;
  fields_known_ = fields_known_ && batch.fields_known;
  const auto learn = [this](const Column& column) {
    if (known_fields_.insert(column.name).second) fields_.push_back(column.name);
  };
  if (batch.fields_known) std::ranges::for_each(batch.columns, learn);
  for (const uint32_t position : batch.fields_known ? std::vector<uint32_t>() : batch.used_columns())
    learn(batch.columns[position]);
}

void RowPacker::unpack(std::span<const std::string_view> rows, Batch& batch,
                       const std::function<void()>& flush) const {
  const auto first = std::ranges::find_if_not(rows, &std::string_view::empty);
  const auto is_alike = [&](std::string_view row) {
    return row.empty() ? !flush : PackedRow::layout(row) == PackedRow::layout(*first);
  };
  const Layout* const layout = first == rows.end() ? nullptr : &layouts_[PackedRow::layout(*first)];
  if (layout != nullptr && std::ranges::all_of(rows, is_alike) &&
      (!fields_known_ || std::ranges::equal(*layout, fields_, {}, &Column::name))) {
    unpack_alike(rows, *layout, batch);
    return label(batch);
  }
  while (true) {
    rows = rows.subspan(unpack_mixed(rows, batch, flush != nullptr));
    label(batch);
    if (rows.empty()) return;
    flush();
  }
}

// Lays the cells out as a CSV file has them, so that writers copy whole rows. An empty row gets nulls.
void RowPacker::unpack_alike(std::span<const std::string_view> rows, const Layout& layout,
                             Batch& batch) const {
  const size_t width = layout.size();
  const size_t index_size = (rows.size() * width + 1) * sizeof(uint32_t) + padding;
  const size_t size = index_size + total_size(rows) + rows.size() * width;
  check_batch_size(size);
  const BufferPtr buffer = Buffer::allocate(size);
  char* const data = buffer->data();
  auto* const index = reinterpret_cast<uint32_t*>(data);
  uint32_t* entry = index;
  *entry++ = static_cast<uint32_t>(index_size);
  char* to = data + index_size;
  batch.origin.of_row.resize(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i + 8 < rows.size()) {
      __builtin_prefetch(rows[i + 8].begin());
      __builtin_prefetch(rows[i + 8].begin() + rows[i + 8].size() / 2);
      __builtin_prefetch(rows[i + 8].end());
    }
    if (rows[i].empty()) {
      for (const Column& column : layout) {
        to = store(to, column.cells.delimiter);
        *entry++ = static_cast<uint32_t>(to - data);
      }
      continue;
    }
    const PackedRow row(rows[i], width);
    const auto base = static_cast<uint32_t>(to - data);
    if (row.wide) {
      for (size_t cell = 0; cell < width; ++cell) entry[cell] = base + row.end(cell);
    } else {
      // Eight at a time; the next row overwrites any surplus.
      using Ends = uint8_t __attribute__((vector_size(8)));
      using Entries = uint32_t __attribute__((vector_size(32)));
      for (size_t cell = 0; cell < width; cell += 8) {
        const Entries entries = __builtin_convertvector(load<Ends>(row.ends + cell), Entries) + base;
        std::memcpy(entry + cell, &entries, sizeof entries);
      }
    }
    entry += width;
    to = copy_padded(to, row.cells);
    batch.origin.of_row[i] = row.place;
  }

  batch.columns = layout;
  for (size_t i = 0; i < width; ++i) {
    Cells& cells = batch.columns[i].cells;
    cells.data = data;
    cells.index = index + i;
    cells.stride = static_cast<uint32_t>(width);
  }
  batch.buffers = {buffer};
  batch.select_all(static_cast<uint32_t>(rows.size()));
}

// Returns how many rows it took.
size_t RowPacker::unpack_mixed(std::span<const std::string_view> rows, Batch& batch, bool may_stop) const {
  Bytes bytes(total_size(rows) + 1);
  bytes.append(static_cast<char>(Tag::null));
  RecordIndexer records;
  for (size_t i = 0; fields_known_ && i < fields_.size(); ++i) records.add(fields_[i], 0, 0);
  records.drop_record();
  std::vector<const Layout*> layout_of_row;
  const Layout nothing;
  for (const std::string_view packed : rows) {
    const Layout& layout =
        *layout_of_row.emplace_back(packed.empty() ? &nothing : &layouts_[PackedRow::layout(packed)]);
    uint64_t place = FileTable::nowhere;
    if (!packed.empty()) {
      const PackedRow row(packed, layout.size());
      const auto base = static_cast<uint32_t>(bytes.size());
      for (size_t cell = 0; cell < layout.size(); ++cell)
        records.add(layout[cell].name, base + (cell == 0 ? 0 : row.end(cell - 1)), base + row.end(cell) - 1);
      bytes.append(row.cells);
      place = row.place;
    }
    records.end_record(place);
    if (may_stop && !fields_known_ && records.is_sparse()) break;
  }
  check_batch_size(bytes.size());
  batch.buffers = {bytes.buffer()};
  records.finish(batch, {.data = bytes.data()}, 0);

  // Each column takes the encoding that its cells have. Where they differ in that, it is made anew of their
  // values.
  std::unordered_map<std::string_view, size_t> positions;
  for (const Column& column : batch.columns) positions.emplace(column.name, positions.size());
  std::vector<std::unordered_map<const Layout*, Cells>> readers(batch.columns.size());
  for (const Layout* layout : std::unordered_set(layout_of_row.begin(), layout_of_row.end())) {
    for (const auto& [name, like] : *layout) {
      const Cells& found = batch.columns[positions[name]].cells;
      readers[positions[name]][layout] = {found.data,     found.index,    found.stride, like.encoding,
                                          Quoting::loose, like.delimiter, like.style};
    }
  }
  for (size_t position = 0; position < readers.size(); ++position) {
    const auto& ways = readers[position];
    Cells& cells = batch.columns[position].cells;
    if (std::ranges::all_of(ways,
                            [&](const auto& way) { return reads_alike(way.second, ways.begin()->second); })) {
      if (!ways.empty()) cells = ways.begin()->second;
      continue;
    }
    Arena arena;
    ColumnBuilder column(batch.row_count);
    for (const uint32_t row : batch.rows) {
      const auto way = ways.find(layout_of_row[row]);
      column.set(row, way == ways.end() ? Value::null() : way->second.value(row, arena));
    }
    cells = column.finish(batch);
  }
  return layout_of_row.size();
}

void RowPacker::label(Batch& batch) const {
  for (Column& column : batch.columns)
    column.cells.quoting = column.cells.encoding == Encoding::csv ? quoting_ : Quoting::none;
  batch.origin.files = files_.files();
  batch.fields_known = fields_known_;
  batch.dress = dress_.value_or(Dress::csv);
}

}  // namespace filter
