#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "libfilter/formats/sql/database.hpp"
#include "libfilter/record/batch.hpp"

namespace filter {

// The fields that records have had, in order of first appearance, and what was in them.
struct Survey {
  Survey() = default;
  // The fields in `placed` have columns already, so their values are not looked at.
  Survey(const Batch& batch, const std::unordered_set<std::string>& placed);
  void add(const Survey& later);

  std::vector<std::string> names;
  std::vector<Fit> fits;

 private:
  std::unordered_map<std::string, size_t> positions_;
};

// Throws if the table has rows.
void require_empty(Database& database, const std::string& table);

// The columns that a load has made, by field, each with the TableColumn::type that it last gave it.
using MadeColumns = std::map<std::string, uint32_t>;

// Creates the table, or adds the columns that it lacks and widens those in `made`, which it keeps up to date.
// Returns the column of each field. `keys` are fields, and unique in a new table.
std::vector<TableColumn> provide_columns(Database& database, const std::string& table, const Survey& fields,
                                         const std::vector<std::string>& keys, MadeColumns& made);

}  // namespace filter
