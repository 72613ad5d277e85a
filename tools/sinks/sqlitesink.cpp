#include "libfilter/cli/sql_options.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/formats/sql/sql_sink.hpp"
#include "libfilter/formats/sqlite/sqlite.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  const LoadOptions options = read_load_options(arguments);
  return make_sql_sink(open_sqlite_database(arguments.operands()[0]), options);
}

}  // namespace

Tool sqlitesink_tool() {
  return {"sqlitesink",
          Role::sink,
          "load records into SQLite; a failed load changes nothing",
          "DATABASE TABLE",
          "csvsrc orders.csv | sqlitesink shop.db orders\n"
          "csvsrc changes.csv | sqlitesink --upsert id shop.db orders\n"
          "csvsrc gone.csv | sqlitesink shop.db --sql 'DELETE FROM orders WHERE id = :id'",
          load_options(),
          make};
}

}  // namespace filter
