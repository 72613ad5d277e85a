#include "libfilter/record/builder.hpp"

#include <algorithm>

#include "libfilter/base/limits.hpp"

namespace filter {
namespace {

// Each bit of the result depends on all of the word.
uint64_t stirred(uint64_t word) {
  __extension__ const auto product = static_cast<unsigned __int128>(word) * 0x9E3779B97F4A7C15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// Copies take the widest stores that the processor has.
void fill_words(std::span<uint64_t> words, uint64_t word) {
  const size_t step = std::min<size_t>(words.size(), 256);
  std::fill_n(words.begin(), step, word);
  for (size_t done = step; done < words.size(); done += step)
    std::copy_n(words.begin(), std::min(step, words.size() - done), &words[done]);
}

}  // namespace

ColumnBuilder::ColumnBuilder(uint32_t row_count) : bytes_(size_t{row_count} * 32) {
  const size_t index_size = (size_t{row_count} + 1) * sizeof(uint32_t);
  bytes_.advance_to(bytes_.reserve(index_size) + index_size);
}

void ColumnBuilder::set_padded(std::span<const uint32_t> rows, const Value* values, size_t mask) {
  // Finding a double's digits and writing them each take long, and in loops of their own they overlap.
  std::array<Shortest, 256> reals;
  for (size_t done = 0; done < rows.size(); done += reals.size()) {
    const size_t count = std::min(reals.size(), rows.size() - done);
    size_t room = 0;
    for (size_t i = 0; i < count; ++i) {
      const Value value = values[(done + i) & mask];
      room += tagged_size(value);
      if (value.is(Kind::real)) reals[i] = shortest(value.real());
    }
    check_batch_size(bytes_.size() + room);
    char* to = bytes_.reserve(room);
    char* const data = bytes_.data();
    for (size_t i = 0; i < count; ++i) {
      const Value value = values[(done + i) & mask];
      const char* const begin = to;
      to = value.is(Kind::real) ? store(write_real(to, reals[i]), Tag::real) : write_tagged_padded(to, value);
      note_cell(data, rows[done + i], begin, to);
    }
    bytes_.advance_to(to);
  }
}

Cells ColumnBuilder::finish(Batch& owner) {
  check_batch_size(bytes_.size());
  owner.buffers.push_back(bytes_.buffer());
  return {.data = bytes_.data(), .index = index(), .stride = 1, .style = {}};
}

Cells constant_cells(Value value, Batch& owner) {
  ColumnBuilder builder(1);
  builder.set(0, value);
  Cells cells = builder.finish(owner);
  cells.stride = 0;
  return cells;
}

template <typename IsIt>
inline uint32_t RecordIndexer::NumberTable::find_or_add(uint32_t hash, uint32_t count, IsIt is_it) {
  if (size_t{4} * count > slots_.size()) grow();
  for (size_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.number == UINT32_MAX) return (slot = {hash, count}).number;
    if (slot.hash == hash && is_it(slot.number)) return slot.number;
  }
}

void RecordIndexer::NumberTable::grow() {
  for (const Slot slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
    if (slot.number == UINT32_MAX) continue;
    size_t at = slot.hash;
    while (slots_[at & (slots_.size() - 1)].number != UINT32_MAX) ++at;
    slots_[at & (slots_.size() - 1)] = slot;
  }
}

std::string_view RecordIndexer::padded(std::string_view name) {
  padded_.resize(std::max(padded_.size(), name.size() + padding));
  return {padded_.data(), copy(padded_.data(), name)};
}

[[gnu::always_inline]] inline uint32_t RecordIndexer::column_named_padded(std::string_view name) {
  const std::array<uint64_t, 2> start = first_bytes_padded(name);
  const bool is_short = name.size() <= sizeof start;
  const uint64_t hash =
      is_short ? stirred(start[0] + start[1] * 0xC2B2AE3D27D4EB4F) : std::hash<std::string_view>()(name);
  const auto count = static_cast<uint32_t>(names_.size());
  const uint32_t column = columns_.find_or_add(static_cast<uint32_t>(hash), count, [&](uint32_t number) {
    const Name& known = names_[number];
    return known.start[0] == start[0] && known.start[1] == start[1] && known.text.size() == name.size() &&
           (is_short || known.text == name);
  });
  if (column < count) [[likely]]
    return column;
  if (count >= limits::fields)
    fail(ErrorClass::system, "a record has over {} fields, which is the limit", limits::fields);
  names_.push_back({start, arena_.copy(name)});
  return column;
}

// Counting on from the last repeat keeps a record of a million equal keys linear.
uint32_t RecordIndexer::column_for_repeat(uint32_t named) {
  uint32_t column = 0;
  const auto used = [&](uint32_t suffix) {
    column = column_named_padded(padded(fmt::format("{}_{}", names_[named].text, suffix)));
    return names_[column].last_used == serial_;
  };
  const uint32_t last = names_[named].repeats;
  uint32_t suffix = last > 1 && used(last) && used(2) ? last : 2;
  while (used(suffix)) ++suffix;
  names_[named].repeats = suffix;
  return column;
}

// The tree is searched child by child, which pays only while the records have few shapes.
RecordIndexer::Node* RecordIndexer::next_node(uint32_t named, uint32_t column) {
  Node* const nowhere = &nodes_[1];
  const std::string_view name = names_[named].text;
  if (shapes_.count() >= 32 || name.find('\\') != std::string_view::npos) return nowhere;
  Node** link = &cursor.node_->child;
  for (int linked = 0; *link != nullptr; link = &(*link)->sibling) {
    if ((*link)->column == column && (*link)->name == name) return *link;
    if (++linked == 8) return nowhere;
  }
  return *link =
             &nodes_.emplace_back(Node{.start = load<Sixteen>(name.data()), .name = name, .column = column});
}

void RecordIndexer::add_unexpected_padded(std::string_view name, uint32_t begin, uint32_t end) {
  for (; cells_noted_ < cell_count(); ++cells_noted_) names_[cells_[cells_noted_].column].last_used = serial_;
  const uint32_t named = column_named_padded(name);
  const uint32_t column = names_[named].last_used == serial_ ? column_for_repeat(named) : named;
  if (cursor.next_ == cursor.limit_) {
    const size_t count = cell_count();
    cells_.resize(2 * count + 64);
    cursor.next_ = &cells_[count];
    cursor.limit_ = cells_.data() + cells_.size();
  }
  cursor.take(cursor.node_ == &nodes_[1] ? cursor.node_ : next_node(named, column), column, begin, end);
}

uint32_t RecordIndexer::shape_of_record() {
  list_.resize(cell_count() - record_start_);
  uint64_t hash = 0;
  for (size_t i = 0; i < list_.size(); ++i) {
    list_[i] = cells_[record_start_ + i].column;
    hash = (hash + list_[i] + 1) * 0x9E3779B97F4A7C15;
  }
  const auto count = static_cast<uint32_t>(shapes_.count());
  const uint32_t shape = shape_numbers_.find_or_add(
      static_cast<uint32_t>(stirred(hash)), count,
      [&](uint32_t number) { return std::ranges::equal(shapes_.list(number), list_); });
  if (shape == count) shapes_.add(list_);
  if (cursor.node_ != &nodes_[1]) cursor.node_->shape = shape;
  return shape;
}

void RecordIndexer::end_record(uint64_t place) {
  const uint32_t shape = cursor.node_->shape != UINT32_MAX ? cursor.node_->shape : shape_of_record();
  shapes_.of_row.push_back(shape);
  places_.push_back(place);
  record_start_ = cell_count();
  ++cursor.row_;
  drop_record();
}

void RecordIndexer::drop_record() {
  cells_noted_ = record_start_;
  cursor.next_ = cells_.data() + record_start_;
  cursor.node_ = &nodes_.front();
  ++serial_;
}

void RecordIndexer::finish(Batch& batch, const Cells& like, uint32_t hole) {
  // Each cell has two entries of its own, as its neighbours in the table need not be those in the bytes.
  const size_t stride = names_.size() * 2;
  const BufferPtr buffer = Buffer::allocate((records() + 1) * stride * sizeof(uint32_t));
  auto* const index = reinterpret_cast<uint32_t*>(buffer->data());
  const size_t width = names_.size();
  auto* const pairs = reinterpret_cast<uint64_t*>(buffer->data());
  if (cell_count() < records() * width)
    fill_words({pairs, records() * width}, hole | uint64_t{hole + 1} << 32);
  for (const Cell& cell : std::span(cells_).first(cell_count()))
    pairs[cell.row * width + cell.column] = cell.entries;

  batch.columns.clear();
  for (size_t i = 0; i < names_.size(); ++i) {
    Cells& cells = batch.columns.emplace_back(Column{std::string(names_[i].text), like}).cells;
    cells.index = index + i * 2;
    cells.stride = static_cast<uint32_t>(stride);
  }
  batch.buffers.push_back(buffer);
  batch.select_all(static_cast<uint32_t>(records()));
  const bool alike = shapes_.count() == 1 && shapes_.list(0).size() == names_.size() &&
                     std::ranges::is_sorted(shapes_.list(0));
  batch.shapes = alike ? Shapes() : std::move(shapes_);
  batch.origin.of_row = std::move(places_);
  clear();
}

void RecordIndexer::clear() {
  arena_.clear();
  names_.clear();
  columns_.clear();
  shape_numbers_.clear();
  nodes_.assign(2, {});
  cursor.row_ = 0;
  places_.clear();
  shapes_ = {};
  record_start_ = 0;
  drop_record();
}

void RecordBuilder::finish(Batch& batch) {
  check_batch_size(bytes_.size());
  batch.buffers.push_back(bytes_.buffer());
  indexer_.finish(batch, {.data = bytes_.data(), .style = {}}, 0);
  start();
}

void RecordBuilder::start() {
  bytes_ = Bytes(usual_size + usual_size / 4);
  bytes_.append(static_cast<char>(Tag::null));
}

}  // namespace filter
