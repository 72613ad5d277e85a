#include "libfilter/cli/sql_options.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/formats/sql/sql_sink.hpp"
#include "tools/services/postgres/postgres.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  const LoadOptions options = read_load_options(arguments);
  return make_sql_sink(open_postgres_database(arguments.operands()[0]), options);
}

}  // namespace

Tool pgsink_tool() {
  return {"pgsink",
          Role::sink,
          "load records into PostgreSQL; a failed load changes nothing",
          "URL TABLE",
          "csvsrc orders.csv | pgsink postgresql:///shop orders\n"
          "csvsrc changes.csv | pgsink --upsert id \"$URL\" sales.orders\n"
          "csvsrc gone.csv | pgsink \"$URL\" --sql 'DELETE FROM orders WHERE id = :id'",
          load_options(),
          make};
}

}  // namespace filter
