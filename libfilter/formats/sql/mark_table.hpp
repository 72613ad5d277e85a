#pragma once

#include <optional>
#include <string>

#include "libfilter/driver/stage.hpp"
#include "libfilter/formats/sql/database.hpp"

namespace filter {

// A sink's row in the table sluice_marks of the database that it loads.
class MarkRow {
 public:
  // Takes the row over, in a transaction of its own. From then on no earlier run can commit.
  MarkRow(Database& database, std::string key);

  Recovery recovery() const;

  // Within the transaction of the records that `mark` covers. Throws if a later run has taken the row.
  void advance(const std::string& mark);

  static void forget(Database& database, const std::string& key);

 private:
  Database& database_;
  std::string key_;
  std::string owner_;
  std::optional<std::string> found_;
};

}  // namespace filter
