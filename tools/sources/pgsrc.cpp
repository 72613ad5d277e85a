#include "libfilter/cli/sql_options.hpp"
#include "libfilter/cli/tool.hpp"
#include "tools/services/postgres/postgres.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  const QueryOptions options = read_query_options(arguments);
  return make_sql_source(open_postgres_cursor(arguments.operands()[0]), options);
}

}  // namespace

Tool pgsrc_tool() {
  return {"pgsrc",
          Role::source,
          "read a table or a query from PostgreSQL",
          "URL TABLE|QUERY",
          "pgsrc postgresql:///shop orders | fsink orders.csv\n"
          "pgsrc \"$URL\" 'SELECT * FROM orders WHERE country = $1' --bind DE",
          query_options(),
          make};
}

}  // namespace filter
