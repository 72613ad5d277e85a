#include "libfilter/formats/sql/mark_table.hpp"

#include "libfilter/base/hex.hpp"
#include "libfilter/base/random.hpp"

namespace filter {
namespace {

constexpr const char* table = "sluice_marks";
constexpr const char* definition =
    "CREATE TABLE sluice_marks (sink text PRIMARY KEY, version integer NOT NULL, owner text NOT NULL, "
    "mark text NOT NULL)";

void provide_table(Database& database) {
  // Looked for first, as a user who may not create tables can have it made by somebody who may.
  if (database.columns_of(table)) return;
  try {
    database.execute(definition);
  } catch (const Error& error) {
    throw Error(error.kind, fmt::format("{}; a job needs this table: {}", error.what(), definition),
                error.place);
  }
}

}  // namespace

MarkRow::MarkRow(Database& database, std::string key)
    : database_(database), key_(std::move(key)), owner_(random_name()) {
  database.begin(table);
  provide_table(database);
  // If the commit of a killed run is still under way, this waits for it.
  const std::optional<std::string> hex = database.ask(
      "INSERT INTO sluice_marks (sink, version, owner, mark) VALUES ($1, 1, $2, '') ON CONFLICT (sink)"
      " DO UPDATE SET owner = excluded.owner WHERE sluice_marks.version = 1 RETURNING mark",
      {key_, owner_});
  if (!hex) fail(ErrorClass::system, "this step's mark in {} is from a newer Sluice; upgrade", table);
  database.commit();
  if (hex->empty()) return;
  found_ = from_hex(*hex);
  if (!found_)
    fail(ErrorClass::system, "this step's mark in {} is damaged; start afresh with fjob abandon", table);
}

Recovery MarkRow::recovery() const {
  Receipt receipt = database_.whereabouts();
  receipt.key = key_;
  return {found_, receipt};
}

void MarkRow::advance(const std::string& mark) {
  if (!database_.columns_of(table) ||
      !database_.ask("UPDATE sluice_marks SET mark = $1 WHERE sink = $2 AND owner = $3 RETURNING owner",
                     {to_hex(mark), key_, owner_})) {
    fail(ErrorClass::system, "a later run has taken this step over, so this one commits nothing more");
  }
}

void MarkRow::forget(Database& database, const std::string& key) {
  if (!database.columns_of(table)) return;
  database.begin(table);
  if (database.columns_of(table)) {
    database.ask("DELETE FROM sluice_marks WHERE sink = $1", {key});
    // A file is handed on as it is. On a server, the table may be one that its user could not make again.
    if (database.whereabouts().kind == Receipt::Kind::sqlite &&
        !database.ask("SELECT 1 FROM sluice_marks", {}))
      database.execute("DROP TABLE sluice_marks");
  }
  database.commit();
}

}  // namespace filter
