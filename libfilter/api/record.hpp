#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/api/datum.hpp"
#include "libfilter/base/error.hpp"

namespace filter {

class RecordTable;

// One row of a batch. It, and the text that it gives, are valid until the next record comes.
// Fields are found, and cells read, as in expressions. A value that is not what is asked for, null included,
// throws an Error of class eval, and so makes this a bad record.
class Record {
 public:
  Record(RecordTable& table, uint32_t row) : table_(&table), row_(row) {}

  // Unlike the others, it takes a name that no record has.
  bool has(std::string_view name) const;
  bool is_null(std::string_view name) const;

  // Null is empty, and a list or an object is JSON.
  std::string_view text(std::string_view name) const;
  int64_t integer(std::string_view name) const;
  double number(std::string_view name) const;
  Decimal decimal(std::string_view name) const;
  bool boolean(std::string_view name) const;
  // A date is its midnight in UTC.
  std::chrono::sys_seconds time(std::string_view name) const;
  // Unread, to be copied as it is.
  Value value(std::string_view name) const;

  // These three describe the record as it came in.
  std::vector<std::string> names() const;
  std::string json() const;
  Place place() const;

  // For a field that the filter has declared.
  void set(std::string_view name, const Datum& datum);
  void drop() { dropped_ = true; }
  bool is_dropped() const { return dropped_; }
  // Throws an Error of class invalid.
  [[noreturn]] void reject(const std::string& message) const;

 private:
  RecordTable* table_;
  uint32_t row_;
  bool dropped_ = false;
};

}  // namespace filter
