#include "libfilter/cli/sql_options.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/formats/sqlite/sqlite.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  const QueryOptions options = read_query_options(arguments);
  return make_sql_source(open_sqlite_cursor(arguments.operands()[0]), options);
}

}  // namespace

Tool sqlitesrc_tool() {
  return {"sqlitesrc",
          Role::source,
          "read a table or a query from SQLite",
          "DATABASE TABLE|QUERY",
          "sqlitesrc shop.db orders | fsink orders.csv\n"
          "sqlitesrc shop.db 'SELECT * FROM orders WHERE country = $1' --bind DE",
          query_options(),
          make};
}

}  // namespace filter
