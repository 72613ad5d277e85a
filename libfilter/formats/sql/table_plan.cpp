#include "libfilter/formats/sql/table_plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/sql/syntax.hpp"

namespace filter {
namespace {

// More than SQLite or PostgreSQL take as they come.
constexpr size_t most_columns = 2000;

// By its exact name, or else by the only one that differs in case.
class ColumnFinder {
 public:
  explicit ColumnFinder(std::vector<TableColumn> columns) {
    for (TableColumn& column : columns) by_folded_[folded(column.name)].push_back(std::move(column));
  }

  const TableColumn* find(const std::string& field) const {
    const auto found = by_folded_.find(folded(field));
    if (found == by_folded_.end()) return nullptr;
    const std::vector<TableColumn>& alike = found->second;
    const auto exact = std::ranges::find(alike, field, &TableColumn::name);
    if (exact != alike.end()) return &*exact;
    if (alike.size() == 1) return alike.data();
    fail(ErrorClass::system, "the field {} could be the column {} or {}; choose with fcut --rename NEW=OLD",
         in_quotes(field), in_quotes(alike[0].name), in_quotes(alike[1].name));
  }

 private:
  std::unordered_map<std::string, std::vector<TableColumn>> by_folded_;
};

}  // namespace

Survey::Survey(const Batch& batch, const std::unordered_set<std::string>& placed) {
  for (const uint32_t position : batch.used_columns()) {
    const auto& [name, cells] = batch.columns[position];
    names.push_back(name);
    fits.push_back(placed.contains(name) ? Fit::unknown() : Fit());
    fits.back().add(cells, batch.rows);
  }
}

void Survey::add(const Survey& later) {
  for (size_t i = 0; i < later.names.size(); ++i) {
    const auto [entry, is_new] = positions_.try_emplace(later.names[i], names.size());
    if (is_new) {
      names.push_back(later.names[i]);
      fits.emplace_back();
    }
    fits[entry->second].add(later.fits[i]);
  }
  if (names.size() > most_columns) {
    fail(ErrorClass::system, "the records have over {} fields, too many for a table; choose some with fcut",
         most_columns);
  }
}

void require_empty(Database& database, const std::string& table) {
  if (database.columns_of(table) && database.ask(fmt::format("SELECT 1 FROM {} LIMIT 1", table), {})) {
    fail(ErrorClass::system, "the table {} has rows already; give --append, --replace or --upsert KEYS",
         printable(table));
  }
}

std::vector<TableColumn> provide_columns(Database& database, const std::string& table, const Survey& fields,
                                         const std::vector<std::string>& keys, MadeColumns& made) {
  const std::optional<std::vector<TableColumn>> existing = database.columns_of(table);
  ColumnFinder finder(existing.value_or(std::vector<TableColumn>()));
  std::vector<std::string> definitions;
  std::vector<size_t> changed;
  std::unordered_map<std::string, std::string> field_of_column;
  for (size_t i = 0; i < fields.names.size(); ++i) {
    const std::string& name = fields.names[i];
    const TableColumn* const column = finder.find(name);
    const auto [other, is_free] =
        field_of_column.emplace(column != nullptr ? column->name : folded(name), name);
    if (!is_free) {
      fail(ErrorClass::system,
           "the fields {} and {} would be one column; rename one with fcut --rename NEW=OLD",
           in_quotes(other->second), in_quotes(name));
    }
    if (column == nullptr) definitions.push_back(database.define_column(table, name, fields.fits[i]));
    // A type that somebody has given it since is theirs.
    const bool is_own = column != nullptr && made.contains(name) && made[name] == column->type;
    if (column == nullptr || (is_own && database.widen(table, *column, fields.fits[i]))) changed.push_back(i);
  }

  if (existing) {
    for (const std::string& definition : definitions)
      database.execute(fmt::format("ALTER TABLE {} ADD COLUMN {}", table, definition));
  } else {
    if (!keys.empty()) definitions.push_back(fmt::format("UNIQUE ({})", quote_names(keys)));
    database.execute(fmt::format("CREATE TABLE {} ({})", table, fmt::join(definitions, ", ")));
  }
  if (!changed.empty()) finder = ColumnFinder(database.columns_of(table).value());

  std::vector<TableColumn> columns;
  for (const std::string& name : fields.names) {
    const TableColumn* const column = finder.find(name);
    if (column == nullptr) fail(ErrorClass::system, "the database did not keep the name {}", in_quotes(name));
    columns.push_back(*column);
  }
  for (const size_t i : changed) made[fields.names[i]] = columns[i].type;
  return columns;
}

}  // namespace filter
