#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "libfilter/record/builder.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// The names that a user's function has asked for, over all batches and threads.
class FieldsAskedFor {
 public:
  const Field& field(std::string_view name);

  // At the end of the stream: throws if no record had one of them.
  void check_seen() const;

 private:
  std::mutex mutex_;
  std::map<std::string, Field, std::less<>> fields_;
};

// A batch, as Record reads and changes it: by name, a row at a time, in ascending order.
class RecordTable {
 public:
  // `targets` are the fields that may be set.
  RecordTable(Batch& batch, FieldsAskedFor& asked, std::span<const Field> targets = {});

  bool has(std::string_view name, uint32_t row) const;
  Value get(std::string_view name, uint32_t row);
  void set(std::string_view name, Value value);

  // Ends the work on a row. Unless it is `kept`, it must be taken out of the selection.
  void end_row(uint32_t row, bool kept);
  // Puts the targets into the batch.
  void finish();

  Batch& batch;
  Arena scratch;  // until the end of the row

 private:
  struct Target {
    std::string_view name;
    std::string column;  // as the batch spells it
    std::optional<Cells> old;
    ColumnBuilder cells;
    std::optional<Value> value;  // in the present row, once it is set
  };

  struct Found {
    std::string_view name;
    Cells cells;
    Found* next = nullptr;  // what was asked for after it, the last time
  };

  Target* target_named(std::string_view name);

  FieldsAskedFor& asked_;
  std::vector<Target> targets_;
  std::map<std::string_view, Found> found_;
  Found* latest_ = nullptr;
  Found* expected_ = nullptr;
};

}  // namespace filter
