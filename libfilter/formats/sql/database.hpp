#pragma once

// What loading needs of a database. Everything else about it is in sql_sink.cpp and table_plan.cpp.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libfilter/formats/sql/values.hpp"
#include "libfilter/stream/mark.hpp"

namespace filter {

struct TableColumn {
  std::string name;
  Holds holds;
  uint32_t type = 0;  // the number of its type, in a database that has such
};

// Rows that are ready to be sent.
class Parcel {
 public:
  virtual ~Parcel() = default;

  // Writes all of the rows [first, first + count), or none. Returns the reason if one of them is refused,
  // and throws for any other failure.
  virtual std::optional<std::string> send(size_t first, size_t count) = 0;

  // Sends all the rows without waiting for the verdict, which Writer::confirm() gets. Returns how many bytes
  // that was, or 0 if it cannot be done now. From then on, the parcel does not need its values.
  virtual size_t post() { return 0; }
};

// Writes rows during one transaction.
class Writer {
 public:
  virtual ~Writer() = default;

  // `values` are from value_for(), row after row, and outlive the parcel. Any number of threads at once.
  virtual std::unique_ptr<Parcel> pack(std::span<const Value> values) = 0;

  // Whether all that has been posted since the last call is written. If not, none of it is. It must come
  // between a post() and any other use of the database.
  virtual bool confirm() { return true; }

  std::vector<TableColumn> columns;  // that a row has values for
};

// One thread at a time. Destroying it takes back an open transaction.
class Database {
 public:
  virtual ~Database() = default;

  // Waits for other loads of `table`, which is as the user gave it, and empty for a user's statement.
  virtual void begin(const std::string& table) = 0;
  virtual void commit() = 0;
  // Also lets go of the locks. It does not throw.
  virtual void roll_back() = 0;

  virtual void execute(const std::string& sql) = 0;
  // Runs one statement, whose parameters are $1, $2... in that order. Returns its first value, if it has
  // rows.
  virtual std::optional<std::string> ask(const std::string& sql,
                                         const std::vector<std::string>& parameters) = 0;

  // A receipt without its key.
  virtual Receipt whereabouts() const = 0;

  // A user's name for a table, as SQL. The methods below take that.
  virtual std::string quote_table(const std::string& name) = 0;

  // Nothing if there is no such table.
  virtual std::optional<std::vector<TableColumn>> columns_of(const std::string& table) = 0;

  // The name and type of a new column, as SQL. The table may be new too.
  virtual std::string define_column(const std::string& table, const std::string& name, Fit fit) = 0;

  // Gives a column from define_column() a type that holds both its values and those of `fit`, if it needs one
  // and the database can. Returns whether it has.
  virtual bool widen(const std::string& /*table*/, const TableColumn& /*column*/, Fit /*fit*/) {
    return false;
  }

  // With `keys`, a row replaces the values of the one that has the same keys.
  virtual std::unique_ptr<Writer> insert_into(const std::string& table,
                                              const std::vector<TableColumn>& columns,
                                              const std::vector<std::string>& keys) = 0;

  // Runs a user's statement for each row. The writer's columns are the fields that it names.
  virtual std::unique_ptr<Writer> run_for_each(const std::string& sql) = 0;
};

inline std::vector<std::string> names_of(std::span<const TableColumn> columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const TableColumn& column : columns) names.push_back(column.name);
  return names;
}

}  // namespace filter
