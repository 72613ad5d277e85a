#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/formats/sql/mark_table.hpp"
#include "libfilter/formats/sql/table_plan.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

struct LoadOptions {
  enum class Mode : uint8_t { fill, append, replace, upsert, statement };

  Mode mode = Mode::fill;
  std::string table;
  std::vector<Field> keys;      // of an upsert
  std::string sql;              // of a statement
  uint64_t chunk = UINT64_MAX;  // the most records in one transaction
};

// A batch's records as the database takes them.
struct Converted {
  Arena arena;
  std::vector<uint32_t> rows;  // those in the parcel
  std::unique_ptr<Parcel> parcel;
  std::map<uint32_t, std::string> refusals;  // by row
};

// Puts records into a database, one transaction after another.
class Load {
 public:
  Load(std::unique_ptr<Database> database, LoadOptions options);

  const LoadOptions& options() const { return options_; }
  // The fields that the user has named.
  std::span<const Field> named_fields() const { return parameters_.empty() ? options_.keys : parameters_; }

  // As Sink::recover(). From then on, every commit needs a mark.
  Recovery recover(const std::string& key);
  bool keeps_marks() const { return mark_row_ != nullptr; }

  // A job saves these with each mark, and restores them before start().
  MadeColumns& made_columns() { return made_columns_; }

  // Fails at once where it is clear already that the load cannot work. `has_fields` says that the commits
  // being resumed have made the table.
  void start(bool has_fields);

  // Looks at a batch ahead of its transaction. Any number of threads at once.
  Survey survey(Batch& batch) const;

  // Takes the write lock, and makes the table fit `fields`.
  void begin(const Survey& fields);

  // Unless `may_skip`, it stops at the first record that cannot go in. Any number of threads at once, between
  // begin() and commit().
  std::unique_ptr<Converted> convert(Batch& batch, bool may_skip) const;
  // Rejects the records that cannot go in. Unless `may_skip`, a later call or the commit may throw for one
  // instead. One thread at a time, in order.
  void send(Converted& converted, Batch& batch, bool may_skip);

  void commit();
  void commit_with(const std::string& mark);
  void roll_back();

 private:
  // Rows whose verdict is still out. They are kept to find the culprit, if there is one.
  struct Posted {
    std::unique_ptr<Parcel> parcel;
    std::vector<uint32_t> rows;
    Origin origin;
  };

  void confirm_posted();
  void close_writer();
  void open_table(const Survey& fields);
  std::vector<Cells> cells_of(Batch& batch) const;

  std::unique_ptr<Database> database_;
  LoadOptions options_;
  std::vector<Field> parameters_;                  // of a statement
  std::vector<std::string> fields_;                // of a table, in the order of the writer's columns
  std::unordered_set<std::string> first_columns_;  // that the table had before this load
  MadeColumns made_columns_;
  std::vector<size_t> key_positions_;
  std::unique_ptr<Writer> writer_;  // null while there are no fields
  std::vector<Posted> posted_;
  size_t posted_bytes_ = 0;
  std::unique_ptr<MarkRow> mark_row_;  // in a job
  bool is_open_ = false;
  bool is_first_ = true;
};

}  // namespace filter
