#include "libfilter/record/row_table.hpp"

namespace filter {

RowTable::RowTable(std::span<const std::string> names) : names_(names) {
  index_.advance_to(store(index_.reserve(sizeof(uint32_t)), uint32_t{0}));
}

template <auto write>
void RowTable::add_with(std::span<const Value> row, uint64_t place) {
  size_t room = 0;
  for (const Value value : row) room += tagged_size(value);
  char* to = cells_.reserve(room);
  const char* const start = cells_.data();
  char* entry = index_.reserve(row.size() * sizeof(uint32_t));
  // These lines were last read by another process, perhaps on another core.
  __builtin_prefetch(to + 512, 1);
  __builtin_prefetch(entry + 512, 1);
  for (const Value value : row) {
    to = write(to, value);
    entry = store(entry, static_cast<uint32_t>(to - start));
  }
  cells_.advance_to(to);
  index_.advance_to(entry);
  places_.push_back(place);
}

void RowTable::add(std::span<const Value> row, uint64_t place) { add_with<write_tagged>(row, place); }
void RowTable::add_padded(std::span<const Value> row, uint64_t place) {
  add_with<write_tagged_padded>(row, place);
}

Batch RowTable::finish() {
  check_batch_size(cells_.size());
  Batch batch;
  const auto* index = reinterpret_cast<const uint32_t*>(index_.data());
  const auto width = static_cast<uint32_t>(names_.size());
  for (const std::string& name : names_)
    batch.columns.push_back({name, {.data = cells_.data(), .index = index++, .stride = width, .style = {}}});
  batch.buffers = {cells_.buffer(), index_.buffer()};
  batch.select_all(rows());
  batch.origin.of_row = std::move(places_);
  return batch;
}

Batch KeptRows::to_batch(std::span<const std::string> names) const {
  RowTable table(names);
  for (size_t row = 0; row < places_.size(); ++row)
    table.add_padded(std::span(values_).subspan(row * names.size(), names.size()), places_[row]);
  return table.finish();
}

}  // namespace filter
