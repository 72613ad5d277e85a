#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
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

// Puts records into a database, one transaction after another.
class Load {
 public:
  // Fails at once where it is clear already that the load cannot work.
  Load(std::unique_ptr<Database> database, LoadOptions options);

  const LoadOptions& options() const { return options_; }

  // Looks at a batch ahead of its transaction. Any number of threads at once.
  Survey survey(Batch& batch) const;

  // Takes the write lock, and makes the table fit `fields`.
  void begin(const Survey& fields);

  // Rejects the records that cannot go in; unless `may_skip`, it stops at the first. Any number of threads at
  // once, between begin() and commit().
  void write(Batch& batch, Turn& turn, bool may_skip);

  void commit();
  void roll_back();

 private:
  void open_table(const Survey& fields);
  std::vector<Cells> cells_of(Batch& batch) const;

  std::unique_ptr<Database> database_;
  LoadOptions options_;
  std::vector<Field> parameters_;                  // of a statement
  std::vector<std::string> fields_;                // of a table, in the order of the writer's columns
  std::unordered_set<std::string> first_columns_;  // that the table had at the start
  std::vector<size_t> key_positions_;
  std::unique_ptr<Writer> writer_;  // null while there are no fields
  bool is_first_ = true;
};

}  // namespace filter
