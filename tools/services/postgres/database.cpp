#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "libfilter/formats/sql/syntax.hpp"
#include "tools/services/postgres/postgres.hpp"
#include "tools/services/postgres/writers.hpp"

namespace filter {
namespace {

using namespace postgres;

Holds holds_of(Oid oid) {
  switch (oid) {
    case type::smallint:
    case type::integer:
    case type::bigint: return Holds::integer;
    case type::real:
    case type::double_precision: return Holds::real;
    case type::numeric: return Holds::exact;
    case type::date: return Holds::date;
    case type::timestamp:
    case type::timestamptz: return Holds::time;
    default: return Holds::text;
  }
}

struct NewType {
  Oid oid;
  std::string_view name;
  unsigned kinds;  // that it holds, of Fit::Seen
};

constexpr unsigned integer_kinds = Fit::small_integer | Fit::large_integer;

// The narrowest first. What fits none is text.
constexpr std::array<NewType, 7> new_types = {{
    {type::bigint, "bigint", integer_kinds},
    {type::double_precision, "double precision", Fit::small_integer | Fit::real},
    {type::numeric, "numeric", integer_kinds | Fit::short_decimal | Fit::long_number | Fit::real},
    {type::boolean, "boolean", Fit::boolean},
    {type::date, "date", Fit::date},
    {type::timestamptz, "timestamptz", Fit::time},
    {type::json, "json", Fit::nested},  // jsonb would reorder keys
}};

std::string_view type_for(unsigned kinds) {
  const auto* const found =
      std::ranges::find_if(new_types, [&](const NewType& it) { return (kinds & ~it.kinds) == 0; });
  return kinds == 0 || found == new_types.end() ? "text" : found->name;
}

class PostgresDatabase final : public Database {
 public:
  explicit PostgresDatabase(const std::string& url) : url_(url), connection_(url) {}

  void begin(const std::string& table) override {
    if (table.empty()) return execute("BEGIN");
    // At a stricter level, it would not see what the load that it has waited for has done.
    execute("BEGIN ISOLATION LEVEL READ COMMITTED");
    // A table that may not exist yet cannot be locked itself.
    connection_.run("SELECT pg_advisory_xact_lock(hashtext('sluice'), hashtext(lower($1)))", table);
  }
  void commit() override { execute("COMMIT"); }
  void roll_back() override { connection_.close(); }

  void execute(const std::string& sql) override { connection_.run(sql); }

  std::optional<std::string> ask(const std::string& sql,
                                 const std::vector<std::string>& parameters) override {
    const std::vector<const char*> values = pointers_to(parameters);
    const Result rows =
        connection_.check(Result(PQexecParams(connection_.get(), sql.c_str(), static_cast<int>(values.size()),
                                              nullptr, values.data(), nullptr, nullptr, 0)));
    if (PQntuples(rows.get()) == 0) return std::nullopt;
    return PQgetvalue(rows.get(), 0, 0);
  }

  Receipt whereabouts() const override { return {Receipt::Kind::postgres, url_, ""}; }

  std::string quote_table(const std::string& name) override {
    return connection_.find_table(name).value_or(quote_table_name(name));
  }

  std::optional<std::vector<TableColumn>> columns_of(const std::string& table) override {
    const Result rows = connection_.run(
        "SELECT attname, coalesce(nullif(typbasetype, 0), atttypid)"
        " FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_type ON pg_type.oid = atttypid"
        " WHERE attrelid = pg_catalog.to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
        table);
    std::vector<TableColumn> columns;
    for (int row = 0; row < PQntuples(rows.get()); ++row) {
      const auto oid = static_cast<Oid>(std::strtoul(PQgetvalue(rows.get(), row, 1), nullptr, 10));
      columns.push_back({PQgetvalue(rows.get(), row, 0), holds_of(oid), oid});
    }
    return columns.empty() ? std::nullopt : std::optional(columns);
  }

  std::string define_column(const std::string& /*table*/, const std::string& name, Fit fit) override {
    return fmt::format("{} {}", quote_short_name(name), type_for(fit.kinds()));
  }

  bool widen(const std::string& table, const TableColumn& column, Fit fit) override {
    const auto* const present = std::ranges::find(new_types, column.type, &NewType::oid);
    if (present == new_types.end() || (fit.kinds() & ~present->kinds) == 0) return false;
    // By way of text, as a cast from double precision to numeric keeps only 15 digits.
    execute(fmt::format("ALTER TABLE {0} ALTER COLUMN {1} TYPE {2} USING {1}::text::{2}", table,
                        quote_name(column.name), type_for(present->kinds | fit.kinds())));
    return true;
  }

  std::unique_ptr<Writer> insert_into(const std::string& table, const std::vector<TableColumn>& columns,
                                      const std::vector<std::string>& keys) override {
    const std::vector<std::string> names = names_of(columns);
    const std::string list = quote_names(names);
    const std::string target = keys.empty() ? table : "pg_temp.sluice_staged";
    return make_copy_writer(connection_, columns, fmt::format("COPY {} ({}) FROM STDIN", target, list),
                            keys.empty() ? "" : stage_upsert(table, target, names, keys));
  }

  std::unique_ptr<Writer> run_for_each(const std::string& sql) override {
    const auto [numbered, fields] = parse_record_statement(sql, '$');
    const Result description = connection_.prepare(numbered);
    check_parameters(PQnparams(description.get()), fields.size());
    std::vector<TableColumn> columns;
    columns.reserve(fields.size());
    for (const std::string& field : fields)
      columns.push_back({field, holds_of(PQparamtype(description.get(), static_cast<int>(columns.size())))});
    return make_statement_writer(connection_, columns, numbered);
  }

 private:
  // COPY cannot update, so rows go through the temporary table `staged`. Returns the SQL that moves them on.
  std::string stage_upsert(const std::string& table, const std::string& staged,
                           const std::vector<std::string>& names, const std::vector<std::string>& keys) {
    const std::string list = quote_names(names);
    execute(fmt::format(
        "CREATE TEMPORARY TABLE {0} ON COMMIT DROP AS SELECT {1} FROM {2} WITH NO DATA;"
        " ALTER TABLE {0} ADD COLUMN sluice_position bigint GENERATED ALWAYS AS IDENTITY (CACHE 1000)",
        staged, list, table));
    // One statement may change a row only once, so of several records with one key it takes the last.
    const std::string upsert = fmt::format(
        "INSERT INTO {0} ({1}) OVERRIDING SYSTEM VALUE SELECT {1} FROM"
        " (SELECT DISTINCT ON ({2}) * FROM {3} ORDER BY {2}, sluice_position DESC) AS latest"
        " ORDER BY sluice_position{4}",
        table, list, quote_names(keys), staged, upsert_clause(names, keys));
    const Result trial(PQexec(connection_.get(), ("EXPLAIN " + upsert).c_str()));
    if (state_of(trial) == "42P10") fail_without_index(table, keys);
    if (has_failed(trial)) connection_.fail(trial);
    return fmt::format("{}; TRUNCATE {}", upsert, staged);
  }

  std::string url_;
  Connection connection_;
};

}  // namespace

std::unique_ptr<Database> open_postgres_database(const std::string& url) {
  return std::make_unique<PostgresDatabase>(url);
}

}  // namespace filter
