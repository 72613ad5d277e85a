#include "libfilter/formats/sql/load.hpp"

#include <algorithm>
#include <map>

#include "libfilter/formats/sql/syntax.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

using Mode = LoadOptions::Mode;

// Calls refused(row, reason) for each row that the database will not have, until that returns false. A
// database only says that a run of rows has failed, so runs are halved around a bad row, and grow again.
template <typename Refused>
void send_all(Parcel& parcel, size_t rows, Refused refused) {
  size_t run = rows;
  for (size_t first = 0; first < rows;) {
    const size_t count = std::min(run, rows - first);
    const std::optional<std::string> reason = parcel.send(first, count);
    if (!reason) {
      first += count;
      run = count + (count + 1) / 2;
    } else if (count > 1) {
      run = count / 2;
    } else if (!refused(first++, *reason)) {
      return;
    }
  }
}

}  // namespace

Load::Load(std::unique_ptr<Database> database, LoadOptions options)
    : database_(std::move(database)), options_(std::move(options)) {
  if (options_.mode == Mode::statement) {
    const std::unique_ptr<Writer> trial = database_->run_for_each(options_.sql);
    for (const TableColumn& column : trial->columns) parameters_.emplace_back(column.name);
  } else if (options_.mode != Mode::replace) {
    const std::string table = database_->quote_table(options_.table);
    if (options_.mode == Mode::fill) require_empty(*database_, table);
    for (const TableColumn& column : database_->columns_of(table).value_or(std::vector<TableColumn>()))
      first_columns_.insert(column.name);
  }
}

Survey Load::survey(Batch& batch) const {
  for (const Field& field : options_.keys) field.require(batch);
  for (const Field& field : parameters_) field.require(batch);
  return options_.mode == Mode::statement ? Survey() : Survey(batch, first_columns_);
}

void Load::begin(const Survey& fields) {
  for (const Field& field : options_.keys) field.check_seen();
  database_->begin(options_.table);
  if (options_.mode == Mode::statement) {
    writer_ = database_->run_for_each(options_.sql);
  } else {
    open_table(fields);
  }
  is_first_ = false;
}

void Load::open_table(const Survey& fields) {
  const std::string table = database_->quote_table(options_.table);
  if (options_.mode == Mode::fill && is_first_) require_empty(*database_, table);
  fields_ = fields.names;
  // No table can be made without fields, so the old one is kept, empty.
  if (options_.mode == Mode::replace && database_->columns_of(table))
    database_->execute((fields_.empty() ? "DELETE FROM " : "DROP TABLE ") + table);
  if (fields_.empty()) return;

  Batch header;
  for (const std::string& name : fields_) header.columns.push_back({name, {}});
  key_positions_.clear();
  std::vector<std::string> keys;
  for (const Field& key : options_.keys) {
    const std::vector<uint32_t> positions = key.positions(header);
    if (positions.empty()) key.fail_unknown(fields_);
    key_positions_.push_back(positions[0]);
    keys.push_back(fields_[positions[0]]);
  }
  const std::vector<TableColumn> columns = provide_columns(*database_, table, fields, keys);
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = columns[key_positions_[i]].name;
  writer_ = database_->insert_into(table, columns, keys);
}

std::vector<Cells> Load::cells_of(Batch& batch) const {
  std::vector<Cells> cells;
  if (options_.mode == Mode::statement) {
    for (const Field& field : parameters_) cells.push_back(field.require(batch));
    return cells;
  }
  // A copy, so that a rejected record is saved as it came.
  Batch arranged = batch;
  arranged.conform(fields_);
  batch.buffers = arranged.buffers;
  for (const Column& column : arranged.columns) cells.push_back(column.cells);
  return cells;
}

void Load::write(Batch& batch, Turn& turn, bool may_skip) {
  if (batch.rows.empty()) return;
  if (!writer_) fail(ErrorClass::system, "the records have no fields, and a table needs a column");
  const std::vector<Cells> cells = cells_of(batch);
  const std::vector<TableColumn>& columns = writer_->columns;
  const size_t width = cells.size();
  const auto field_name = [&](size_t i) { return printable(fields_.empty() ? columns[i].name : fields_[i]); };

  Arena arena;
  std::map<uint32_t, std::string> refusals;
  std::vector<uint32_t> rows;
  const std::span<Value> values = arena.array<Value>(batch.rows.size() * width);
  const auto convert = [&](uint32_t row, Value* out) -> std::optional<std::string> {
    for (size_t i = 0; i < width; ++i) {
      const Value value = cells[i].value(row, arena);
      out[i] = value_for(columns[i].holds, value, arena);
      if (out[i].is(Kind::fault)) return describe_fault(field_name(i), value, out[i]);
    }
    for (const size_t i : key_positions_) {
      // Nulls match nothing, so each run would add the row again.
      if (out[i].is(Kind::null))
        return fmt::format("the key {} is null; fill it, or set such records aside with --rejects FILE",
                           field_name(i));
    }
    return std::nullopt;
  };
  for (const uint32_t row : batch.rows) {
    if (std::optional<std::string> reason = convert(row, &values[rows.size() * width])) {
      refusals.emplace(row, std::move(*reason));
      if (!may_skip) break;
    } else {
      rows.push_back(row);
    }
  }
  const std::unique_ptr<Parcel> parcel = writer_->pack(values.first(rows.size() * width));

  turn.wait();
  send_all(*parcel, rows.size(), [&](size_t position, const std::string& reason) {
    refusals.emplace(rows[position],
                     printable(reason) + "; mend the record, or set such records aside with --rejects FILE");
    return may_skip;
  });
  for (const auto& [row, reason] : refusals) batch.reject(row, ErrorClass::constraint, reason);
}

void Load::commit() {
  for (const Field& field : parameters_) field.check_seen();
  writer_.reset();
  database_->commit();
}

void Load::roll_back() {
  writer_.reset();
  database_->roll_back();
}

}  // namespace filter
