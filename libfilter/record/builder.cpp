#include "libfilter/record/builder.hpp"

#include <algorithm>

#include "libfilter/base/limits.hpp"

namespace filter {

ColumnBuilder::ColumnBuilder(uint32_t row_count) : bytes_(size_t{row_count} * 32) {
  const size_t index_size = (size_t{row_count} + 1) * sizeof(uint32_t);
  bytes_.advance_to(bytes_.reserve(index_size) + index_size);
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

uint32_t RecordIndexer::column_named(std::string_view name) {
  if (const auto found = columns_.find(name); found != columns_.end()) return found->second;
  if (names_.size() >= limits::fields)
    fail(ErrorClass::system, "a record has over {} fields, which is the limit", limits::fields);
  const auto column = static_cast<uint32_t>(names_.size());
  names_.push_back(arena_.copy(name));
  columns_.emplace(names_.back(), column);
  last_used_.push_back(0);
  repeats_.push_back(1);
  return column;
}

void RecordIndexer::add_unexpected(std::string_view name, uint32_t begin, uint32_t end) {
  for (; cells_noted_ < cell_count(); ++cells_noted_) last_used_[cells_[cells_noted_].column] = serial_;
  const uint32_t named = column_named(name);
  uint32_t column = named;
  if (last_used_[named] == serial_) {
    // Counting on from the last repeat keeps a record of a million equal keys linear.
    const auto used = [&](uint32_t suffix) {
      column = column_named(fmt::format("{}_{}", name, suffix));
      return last_used_[column] == serial_;
    };
    uint32_t suffix = repeats_[named] > 1 && used(repeats_[named]) && used(2) ? repeats_[named] : 2;
    while (used(suffix)) ++suffix;
    repeats_[named] = suffix;
  }
  Node*& child = children_[uint64_t{cursor.node_->number} << 32 | column];
  if (child == nullptr) {
    child = &nodes_.emplace_back(Node{.start = load<Sixteen>(names_[named].data()),
                                      .name = names_[named],
                                      .column = column,
                                      .number = static_cast<uint32_t>(nodes_.size())});
    Node** link = &cursor.node_->child;
    int linked = 0;
    for (; *link != nullptr; ++linked) link = &(*link)->sibling;
    if (linked < 8 && name.find('\\') == std::string_view::npos) *link = child;
  }
  if (cursor.next_ == cursor.limit_) {
    const size_t count = cell_count();
    cells_.resize(2 * count + 64);
    cursor.next_ = &cells_[count];
    cursor.limit_ = cells_.data() + cells_.size();
  }
  cursor.take(child, begin, end);
}

void RecordIndexer::end_record(uint64_t place) {
  uint32_t& shape = cursor.node_->shape;
  if (shape == UINT32_MAX) {
    shape = static_cast<uint32_t>(shapes_.lists.size());
    std::vector<uint32_t>& list = shapes_.lists.emplace_back();
    for (size_t i = record_start_; i < cell_count(); ++i) list.push_back(cells_[i].column);
  }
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
    std::fill_n(pairs, records() * width, hole | uint64_t{hole + 1} << 32);
  for (const Cell& cell : std::span(cells_).first(cell_count()))
    pairs[cell.row * width + cell.column] = cell.entries;

  batch.columns.clear();
  for (size_t i = 0; i < names_.size(); ++i) {
    Cells& cells = batch.columns.emplace_back(Column{std::string(names_[i]), like}).cells;
    cells.index = index + i * 2;
    cells.stride = static_cast<uint32_t>(stride);
  }
  batch.buffers.push_back(buffer);
  batch.select_all(static_cast<uint32_t>(records()));
  const bool alike = shapes_.lists.size() == 1 && shapes_.lists[0].size() == names_.size() &&
                     std::ranges::is_sorted(shapes_.lists[0]);
  batch.shapes = alike ? Shapes() : std::move(shapes_);
  batch.origin.of_row = std::move(places_);
  clear();
}

void RecordIndexer::clear() {
  arena_.clear();
  names_.clear();
  columns_.clear();
  last_used_.clear();
  repeats_.clear();
  nodes_.assign(1, {});
  children_.clear();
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
