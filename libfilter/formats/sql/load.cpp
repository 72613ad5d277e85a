#include "libfilter/formats/sql/load.hpp"

#include <algorithm>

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

std::string with_remedy(const std::string& reason) {
  return printable(reason) + "; mend the record, or set such records aside with --rejects FILE";
}

}  // namespace

Load::Load(std::unique_ptr<Database> database, LoadOptions options)
    : database_(std::move(database)), options_(std::move(options)) {
  if (options_.mode != Mode::statement) return;
  const std::unique_ptr<Writer> trial = database_->run_for_each(options_.sql);
  for (const TableColumn& column : trial->columns) parameters_.emplace_back(column.name);
}

Recovery Load::recover(const std::string& key) {
  mark_row_ = std::make_unique<MarkRow>(*database_, fmt::format("{} {}", key, options_.table));
  Recovery recovery = mark_row_->recovery();
  is_first_ = !recovery.mark;
  return recovery;
}

void Load::start(bool has_fields) {
  if (options_.mode == Mode::statement) return;
  if (options_.mode == Mode::replace) {
    if (is_first_) return;
    fail(
        ErrorClass::system,
        "--replace would drop what this step has committed; leave it out, or start afresh with fjob abandon");
  }
  const std::string table = database_->quote_table(options_.table);
  if (options_.mode == Mode::fill && is_first_) require_empty(*database_, table);
  for (const TableColumn& column : database_->columns_of(table).value_or(std::vector<TableColumn>()))
    first_columns_.insert(column.name);
  if (has_fields && first_columns_.empty()) {
    fail(ErrorClass::system, "the table {} has gone since the last commit; start afresh with fjob abandon",
         printable(table));
  }
  for (const auto& [field, type] : made_columns_) first_columns_.erase(field);
}

Survey Load::survey(Batch& batch) const {
  for (const Field& field : options_.keys) field.require(batch);
  for (const Field& field : parameters_) field.require(batch);
  return options_.mode == Mode::statement ? Survey() : Survey(batch, first_columns_);
}

void Load::begin(const Survey& fields) {
  for (const Field& field : options_.keys) field.check_seen();
  close_writer();
  if (!std::exchange(is_open_, true)) database_->begin(options_.table);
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
  const std::vector<TableColumn> columns = provide_columns(*database_, table, fields, keys, made_columns_);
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

std::unique_ptr<Converted> Load::convert(Batch& batch, bool may_skip) const {
  auto converted = std::make_unique<Converted>();
  if (batch.rows.empty()) return converted;
  if (!writer_) fail(ErrorClass::system, "the records have no fields, and a table needs a column");
  const std::vector<Cells> cells = cells_of(batch);
  const std::vector<TableColumn>& columns = writer_->columns;
  const size_t width = cells.size();
  const auto field_name = [&](size_t i) { return printable(fields_.empty() ? columns[i].name : fields_[i]); };

  Arena& arena = converted->arena;
  std::vector<uint32_t>& rows = converted->rows;
  const std::span<Value> values = arena.array<Value>(batch.rows.size() * width);
  const auto convert_row = [&](uint32_t row, Value* out) -> std::optional<std::string> {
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
    if (std::optional<std::string> reason = convert_row(row, &values[rows.size() * width])) {
      converted->refusals.emplace(row, std::move(*reason));
      if (!may_skip) break;
    } else {
      rows.push_back(row);
    }
  }
  converted->parcel = writer_->pack(values.first(rows.size() * width));
  return converted;
}

void Load::send(Converted& converted, Batch& batch, bool may_skip) {
  if (!converted.parcel) return;
  if (const size_t bytes = may_skip || !converted.refusals.empty() ? 0 : converted.parcel->post();
      bytes > 0) {
    posted_.push_back({std::move(converted.parcel), std::move(converted.rows), batch.origin});
    posted_bytes_ += bytes;
    // The database idles during each confirmation, and memory is taken until then.
    if (posted_.size() == 24 || posted_bytes_ >= 20 << 20) confirm_posted();
    return;
  }
  confirm_posted();
  send_all(*converted.parcel, converted.rows.size(), [&](size_t position, const std::string& reason) {
    converted.refusals.emplace(converted.rows[position], with_remedy(reason));
    return may_skip;
  });
  for (const auto& [row, reason] : converted.refusals) batch.reject(row, ErrorClass::constraint, reason);
}

void Load::confirm_posted() {
  const std::vector<Posted> posted = std::exchange(posted_, {});
  posted_bytes_ = 0;
  if (posted.empty() || writer_->confirm()) return;
  for (const Posted& some : posted) {
    send_all(*some.parcel, some.rows.size(), [&](size_t position, const std::string& reason) -> bool {
      throw Error(ErrorClass::constraint, with_remedy(reason), some.origin.place(some.rows[position]));
    });
  }
}

void Load::close_writer() {
  confirm_posted();
  writer_.reset();
}

void Load::commit() {
  for (const Field& field : parameters_) field.check_seen();
  close_writer();
  database_->commit();
  is_open_ = false;
}

void Load::commit_with(const std::string& mark) {
  close_writer();
  if (!std::exchange(is_open_, true)) database_->begin(options_.table);
  mark_row_->advance(mark);
  commit();
}

void Load::roll_back() {
  posted_.clear();
  writer_.reset();
  database_->roll_back();
}

}  // namespace filter
