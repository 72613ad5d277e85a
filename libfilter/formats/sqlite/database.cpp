#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/sql/syntax.hpp"
#include "libfilter/formats/sqlite/sqlite.hpp"
#include "libfilter/formats/sqlite/writer.hpp"

namespace filter {
namespace {

using sqlite::Connection;
using sqlite::Statement;

// SQLite's rules for a column's affinity, in their order.
Holds holds_of(std::string_view declared_type, bool is_strict) {
  const std::string type = folded(declared_type);
  if (is_strict && type == "any") return Holds::anything;
  const auto has = [&](std::string_view part) { return type.find(part) != std::string::npos; };
  if (has("int")) return Holds::integer;
  if (has("char") || has("clob") || has("text")) return Holds::text;
  if (has("blob") || type.empty()) return Holds::anything;
  return has("real") || has("floa") || has("doub") ? Holds::real : Holds::integer;
}

class SqliteDatabase final : public Database {
 public:
  explicit SqliteDatabase(std::string path) : path_(std::move(path)) {}

  void begin(const std::string& /*table*/) override { connect(true).execute("BEGIN IMMEDIATE"); }
  void commit() override { connect().execute("COMMIT"); }
  void roll_back() override { connection_.reset(); }

  void execute(const std::string& sql) override { connect().execute(sql); }

  std::optional<std::string> ask(const std::string& sql,
                                 const std::vector<std::string>& parameters) override {
    const Statement statement = connect().prepare(sql);
    int number = 0;
    for (const std::string& parameter : parameters) {
      if (sqlite::bind(statement.get(), ++number, Value::of_text(parameter)) != SQLITE_OK) connect().fail();
    }
    if (!connect().step(statement)) return std::nullopt;
    std::string first(sqlite::column_text(statement.get(), 0));
    if (sqlite3_reset(statement.get()) != SQLITE_OK) connect().fail();
    return first;
  }

  Receipt whereabouts() const override {
    return {Receipt::Kind::sqlite, std::filesystem::absolute(path_), ""};
  }

  std::string quote_table(const std::string& name) override { return quote_name(name); }

  std::optional<std::vector<TableColumn>> columns_of(const std::string& table) override {
    std::error_code ignored;
    if (!connection_ && !std::filesystem::exists(path_, ignored)) return std::nullopt;
    const Statement info = connect().prepare(fmt::format("PRAGMA table_xinfo({})", table));
    const bool strict = is_strict(table);
    std::vector<TableColumn> columns;
    while (connect().step(info)) {
      columns.push_back({std::string(sqlite::column_text(info.get(), 1)),
                         holds_of(sqlite::column_text(info.get(), 2), strict)});
    }
    return columns.empty() ? std::nullopt : std::optional(columns);
  }

  std::string define_column(const std::string& table, const std::string& name, Fit fit) override {
    const std::string column = quote_name(name);
    // A column without a type changes no value, whatever comes later. A STRICT table knows only six types.
    if (fit.is_empty()) return column + (is_strict(table) ? " ANY" : "");
    if (fit.is_only(Fit::boolean)) return column + (is_strict(table) ? " INTEGER" : " BOOLEAN");
    if (fit.is_only(Fit::small_integer | Fit::large_integer)) return column + " INTEGER";
    return column + (fit.is_only(Fit::small_integer | Fit::short_decimal | Fit::real) ? " REAL" : " TEXT");
  }

  std::unique_ptr<Writer> insert_into(const std::string& table, const std::vector<TableColumn>& columns,
                                      const std::vector<std::string>& keys) override {
    const Connection& connection = connect();
    const std::vector<std::string> names = names_of(columns);
    const std::string row = fmt::format("({})", fmt::join(std::vector(names.size(), '?'), ","));
    const auto insert = [&](size_t rows) {
      return connection.prepare(fmt::format("INSERT INTO {} ({}) VALUES {}{}", table, quote_names(names),
                                            fmt::join(std::vector(rows, row), ","),
                                            upsert_clause(names, keys)));
    };
    // Enough to spread the cost of running a statement, and few enough for its program to stay in cache.
    const size_t values = std::min(640, sqlite3_limit(connection.get(), SQLITE_LIMIT_VARIABLE_NUMBER, -1));
    const size_t many = std::min<size_t>(values / names.size(), 128);
    try {
      return make_writer(connection, columns, insert(1), many > 1 ? insert(many) : nullptr);
    } catch (const Error& error) {
      if (!std::string_view(error.what()).starts_with("ON CONFLICT")) throw;
      fail_without_index(table, keys);
    }
  }

  std::unique_ptr<Writer> run_for_each(const std::string& sql) override {
    const auto [numbered, fields] = parse_record_statement(sql, '?');
    Statement statement = connect().prepare(numbered, ErrorClass::usage);
    check_parameters(sqlite3_bind_parameter_count(statement.get()), fields.size());
    std::vector<TableColumn> columns;
    columns.reserve(fields.size());
    for (const std::string& field : fields) columns.push_back({field, Holds::anything});
    return make_writer(connect(), columns, std::move(statement), nullptr);
  }

 private:
  const Connection& connect(bool create = false) {
    if (connection_) return *connection_;
    // Otherwise a power cut just after a commit can take it back, when a job has recorded it already.
    connection_.emplace(path_, create).execute("PRAGMA synchronous = EXTRA");
    return *connection_;
  }

  bool is_strict(const std::string& table) {
    const Statement info = connect().prepare(fmt::format("PRAGMA table_list({})", table));
    return connect().step(info) && sqlite::column_text(info.get(), 5) == "1";
  }

  std::string path_;
  std::optional<Connection> connection_;
};

}  // namespace

std::unique_ptr<Database> open_sqlite_database(const std::string& path) {
  return std::make_unique<SqliteDatabase>(path);
}

}  // namespace filter
