#include "libfilter/stages/unnest.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "libfilter/driver/batch_source.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/stages/census.hpp"

namespace filter {
namespace {

// Of the copies of a piece's other cells, which a long list multiplies.
constexpr size_t piece_bytes = 512 << 10;

// Puts the columns of `added`, which has the same rows, in place of those at `replaced`.
void splice(Batch& batch, std::span<const uint32_t> replaced, const Batch& added) {
  const auto is_replaced = [&](uint32_t position) { return std::ranges::count(replaced, position) > 0; };
  const auto width = static_cast<uint32_t>(batch.columns.size());
  const uint32_t first_added = std::ranges::min(replaced);
  std::vector<Column> columns;
  std::vector<uint32_t> moved_to(width);
  for (uint32_t position = 0; position < width; ++position) {
    if (position == first_added) columns.insert(columns.end(), added.columns.begin(), added.columns.end());
    moved_to[position] = static_cast<uint32_t>(columns.size());
    if (!is_replaced(position)) columns.push_back(batch.columns[position]);
  }

  Shapes shapes;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> numbers;
  for (uint32_t row = 0; (batch.shapes.vary() || added.shapes.vary()) && row < batch.row_count; ++row) {
    const auto shape_in = [row](const Batch& part) {
      return part.shapes.vary() ? part.shapes.of_row[row] : 0;
    };
    const auto [entry, is_new] = numbers.try_emplace({shape_in(batch), shape_in(added)}, shapes.count());
    shapes.of_row.push_back(entry->second);
    if (!is_new) continue;
    std::vector<uint32_t> list;
    bool placed = false;
    batch.for_each_field(row, [&](uint32_t position) {
      if (!is_replaced(position)) {
        list.push_back(moved_to[position]);
      } else if (!std::exchange(placed, true)) {
        added.for_each_field(row, [&](uint32_t offset) { list.push_back(first_added + offset); });
      }
    });
    shapes.add(list);
  }
  batch.columns = std::move(columns);
  batch.shapes = std::move(shapes);
  batch.buffers.insert(batch.buffers.end(), added.buffers.begin(), added.buffers.end());
}

// The work on one batch. What takes the field's place in each record is built apart, and then joined to
// copies of the other cells.
class Expansion {
 public:
  // `positions` are the field's columns, as from Field::positions().
  Expansion(const Batch& batch, std::vector<uint32_t> positions, Turn& turn)
      : batch_(batch), positions_(std::move(positions)), turn_(turn), others_(batch) {
    const Cells nulls = constant_cells(Value::null(), others_);
    for (const uint32_t position : positions_) {
      others_.columns[position].cells = nulls;
      is_json_ = is_json_ && batch.columns[position].cells.encoding == Encoding::json;
      const std::string prefix = batch.columns[position].name + '.';
      may_clash_ = may_clash_ || std::ranges::any_of(batch.columns, [&](const Column& column) {
                     return column.name.starts_with(prefix);
                   });
    }
  }

  // Emits every piece but the last, which it returns.
  Batch run() {
    for (const uint32_t row : batch_.rows) expand(row);
    return take_piece();
  }

 private:
  void expand(uint32_t row) {
    arena_.clear();
    row_bytes_ = 0;
    for (const Column& column : others_.columns) row_bytes_ += column.cells.raw(row).size() + 5;
    present_.clear();
    for (const uint32_t position : positions_) {
      if (!batch_.shapes.vary() || std::ranges::count(batch_.shapes.list_of(row), position) > 0)
        present_.push_back(&batch_.columns[position]);
    }
    const Value value = present_.empty() ? Value::null() : present_[0]->cells.value(row, arena_);
    if (!value.is(Kind::nested)) {
      begin_record(row);
      return end_record(row, present_);
    }

    const std::string& name = present_[0]->name;
    const auto namesakes = std::span(present_).subspan(1);
    JsonItems items(value, arena_);
    if (items.is_object()) {
      begin_record(row);
      add_members(row, name, items);
      return end_record(row, namesakes);
    }
    bool more = items.next();
    do {
      begin_record(row);
      add_token(name, more ? items.token() : "null");
      end_record(row, namesakes);
      more = items.next();
    } while (more);
  }

  // A field that the record has already keeps its name, and the member gets a free one.
  void add_members(uint32_t row, const std::string& field, JsonItems& members) {
    std::unordered_map<std::string, size_t> last_suffix;
    if (may_clash_)
      batch_.for_each_field(
          row, [&](uint32_t position) { last_suffix.emplace(batch_.columns[position].name, 1); });
    name_.assign(field) += '.';
    while (members.next()) {
      name_.resize(field.size() + 1);
      name_ += members.key();
      if (may_clash_) {
        const std::string wanted = name_;
        while (!last_suffix.emplace(name_, 1).second)
          name_ = fmt::format("{}_{}", wanted, ++last_suffix[wanted]);
      }
      add_token(name_, members.token());
    }
  }

  // Cells from JSON stay JSON text, so that even their escapes come out as they went in.
  void add_token(std::string_view name, std::string_view token) {
    added_.add(name, is_json_ ? Value::of_text(token) : value_of_json(token, {Content::string}, arena_));
  }

  void begin_record(uint32_t row) {
    if (!rows_.empty() && (added_.is_full() || bytes_ >= piece_bytes)) {
      Batch piece = take_piece();
      turn_.emit(piece);
    }
    rows_.push_back(row);
    bytes_ += row_bytes_;
  }

  void end_record(uint32_t row, std::span<const Column* const> unchanged) {
    for (const Column* const column : unchanged)
      added_.add(column->name,
                 is_json_ ? Value::of_text(column->cells.raw(row)) : column->cells.value(row, arena_));
    added_.end_record(0);
  }

  Batch take_piece() {
    Batch added;
    added_.finish(added);
    for (Column& column : added.columns) {
      if (!is_json_) break;
      column.cells.encoding = Encoding::json;
      column.cells.style = batch_.columns[positions_[0]].cells.style;
    }
    Batch piece = gather(others_, rows_).batch;
    splice(piece, positions_, added);
    if (may_clash_) piece.merge_namesakes();
    rows_.clear();
    bytes_ = 0;
    return piece;
  }

  const Batch& batch_;
  std::vector<uint32_t> positions_;
  Turn& turn_;
  Batch others_;  // with null for the field, which would else be copied whole for each of its elements
  bool is_json_ = true;
  bool may_clash_ = false;

  // The record at hand.
  Arena arena_;
  std::vector<const Column*> present_;  // the field, and any whose names differ from it only in case
  size_t row_bytes_ = 0;
  std::string name_;

  // The piece being made.
  RecordBuilder added_;
  std::vector<uint32_t> rows_;
  size_t bytes_ = 0;
};

class Unnest final : public Filter {
 public:
  explicit Unnest(Field field) : field_(std::move(field)) { census_.watch(field_); }

  void process(Batch& batch, Turn& turn) override {
    census_.note(batch);
    std::vector<uint32_t> positions = field_.positions(batch);
    if (positions.empty()) field_.note_missing(batch);
    // A cell of CSV is never nested. Any other may be an object, here or later, with keys not yet seen.
    const auto is_csv = [&](uint32_t position) {
      return batch.columns[position].cells.encoding == Encoding::csv;
    };
    if (std::ranges::all_of(positions, is_csv)) return;
    if (batch.rows.empty()) return keep_header(batch, turn);
    if (!has_records_) {
      turn.wait();
      has_records_ = true;
    }
    batch.fields_known = false;
    batch = Expansion(batch, std::move(positions), turn).run();
  }

  std::unique_ptr<Source> finish() override {
    field_.check_seen();
    return has_records_ ? nullptr : make_batch_source(std::move(header_));
  }

  bool save(State& state, Turn& /*turn*/) override {
    if (!has_records_ && !header_.empty()) return false;
    census_.save(state);
    if (has_records_) state.put("records", {});
    return true;
  }

  void restore(const State& state) override {
    census_.restore(state);
    has_records_ = state.find("records").has_value();
  }

 private:
  // It is true only if no record follows.
  void keep_header(Batch& batch, Turn& turn) {
    turn.wait();
    if (header_.empty()) header_.push_back(compact(batch).batch);
    batch = {};
  }

  Field field_;
  Census census_;
  std::atomic<bool> has_records_ = false;
  std::vector<Batch> header_;
};

}  // namespace

std::unique_ptr<Filter> make_unnest(Field field) { return std::make_unique<Unnest>(std::move(field)); }

}  // namespace filter
