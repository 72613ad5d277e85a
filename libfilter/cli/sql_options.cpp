#include "libfilter/cli/sql_options.hpp"

namespace filter {
namespace {

// No message repeats an operand, as a misplaced one may be a URL with a password.
const std::vector<std::string>& operands(const Arguments& arguments, size_t count, std::string_view wanted) {
  const std::vector<std::string>& given = arguments.operands();
  const auto is_url = [](std::string_view word) { return word.find("://") < word.find_first_of(" \n'"); };
  if (given.size() != count || given[0].empty() || (count > 1 && (given[1].empty() || is_url(given[1]))))
    fail_usage("give the database, then {}; --help shows how", wanted);
  return given;
}

}  // namespace

std::vector<Option> query_options() {
  return {
      {"bind", 0, "VALUE", "the value of $1; given again, of $2, and so on"},
      {"key", 0, "FIELD", "order by this field, and check that it is unique"},
  };
}

QueryOptions read_query_options(const Arguments& arguments) {
  return {operands(arguments, 2, "a table, or a query in quotes")[1], arguments.all("bind"),
          arguments.text("key")};
}

std::vector<Option> load_options() {
  return {
      {"append", 0, "", "add to the rows that the table has"},
      {"replace", 0, "", "make the table anew"},
      {"upsert", 0, "KEYS", "update the row that has these keys, or add one"},
      {"sql", 0, "STATEMENT", "in place of TABLE: run this for each record, with :field"},
      {"chunk", 0, "N", "commit every N records (default: once, at the end)"},
  };
}

LoadOptions read_load_options(const Arguments& arguments) {
  using Mode = LoadOptions::Mode;
  arguments.exclusive({"append", "replace", "upsert", "sql"});
  LoadOptions options;
  options.mode = arguments.has("append")    ? Mode::append
                 : arguments.has("replace") ? Mode::replace
                 : arguments.has("upsert")  ? Mode::upsert
                 : arguments.has("sql")     ? Mode::statement
                                            : Mode::fill;
  const bool has_table = options.mode != Mode::statement;
  const std::vector<std::string>& given = operands(arguments, has_table ? 2 : 1, "either a table or --sql");
  if (has_table) options.table = given[1];
  options.keys = arguments.fields("upsert");
  if (options.mode == Mode::upsert && options.keys.empty()) fail_usage("--upsert needs the names of fields");
  options.sql = arguments.text("sql").value_or("");
  options.chunk = arguments.number("chunk", 1).value_or(options.chunk);
  return options;
}

}  // namespace filter
