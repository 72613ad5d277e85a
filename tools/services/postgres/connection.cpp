#include "tools/services/postgres/connection.hpp"

#include <array>
#include <cstdlib>

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/sql/syntax.hpp"

namespace filter::postgres {
namespace {

constexpr size_t longest_name = 63;

std::string on_one_line(std::string_view message) {
  std::string line;
  for (const std::string& part : split(message, '\n')) {
    if (!trim(part).empty()) line += (line.empty() ? "" : " ") + std::string(trim(part));
  }
  return line;
}

// libpq quotes a URL that it cannot parse. It also takes a password with a bare @ or / for part of the host,
// port or database, which it then names.
void check_url(const std::string& url) {
  PQconninfoOption* const options = PQconninfoParse(url.c_str(), nullptr);
  const bool parses = options != nullptr;
  PQconninfoFree(options);
  const size_t scheme = url.starts_with("postgres") ? url.find("://") : std::string::npos;
  const size_t last_at = url.rfind('@');
  const bool misleads = scheme != std::string::npos && last_at != std::string::npos &&
                        url.find_first_of("@/", scheme + 3) != last_at;
  if (!parses || misleads) {
    fail_usage(
        "the database must be like postgresql://USER@HOST:PORT/NAME, with any other @ / % written as %40 %2F "
        "%25; "
        "a password is best put in PGPASSWORD or ~/.pgpass");
  }
}

}  // namespace

bool has_failed(const Result& result) {
  const ExecStatusType status = PQresultStatus(result.get());
  return status == PGRES_FATAL_ERROR || status == PGRES_BAD_RESPONSE;
}

std::string_view state_of(const Result& result) {
  const char* const state = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
  return state == nullptr ? "" : state;
}

Connection::Connection(const std::string& url) {
  check_url(url);
  // The URL overrides what comes before it.
  const std::array<const char*, 5> names = {"connect_timeout", "fallback_application_name", "dbname",
                                            "client_encoding", nullptr};
  const std::array<const char*, 5> values = {std::getenv("PGCONNECT_TIMEOUT") == nullptr ? "30" : nullptr,
                                             "sluice", url.c_str(), "UTF8", nullptr};
  handle_.reset(PQconnectdbParams(names.data(), values.data(), 1));
  check(PQstatus(get()) == CONNECTION_OK ? 1 : 0);
  PQsetNoticeProcessor(get(), [](void* /*context*/, const char* /*notice*/) {}, nullptr);
  run("SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET extra_float_digits = 3; SET bytea_output = 'hex'");
}

Result Connection::run(const std::string& sql) const { return check(Result(PQexec(get(), sql.c_str()))); }

Result Connection::run(const std::string& sql, const std::string& parameter) const {
  const char* const value = parameter.c_str();
  return check(Result(PQexecParams(get(), sql.c_str(), 1, nullptr, &value, nullptr, nullptr, 0)));
}

Result Connection::prepare(const std::string& sql) const {
  check(Result(PQprepare(get(), "", sql.c_str(), 0, nullptr)), ErrorClass::usage);
  return check(Result(PQdescribePrepared(get(), "")));
}

std::optional<std::string> Connection::find_table(const std::string& name) const {
  // A query is no name, and the server would cut it down to one.
  for (const std::string& part : split(name, '.')) {
    if (part.empty() || part.size() > longest_name) return std::nullopt;
  }
  Arena arena;
  for (const std::string_view spelling : {std::string_view(name), to_lower_padded(arena.copy(name), arena)}) {
    std::string table = quote_table_name(spelling);
    if (PQgetisnull(run("SELECT pg_catalog.to_regclass($1)", table).get(), 0, 0) == 0) return table;
  }
  return std::nullopt;
}

Result Connection::check(Result result, ErrorClass blame) const {
  if (has_failed(result)) fail(result, blame);
  return result;
}

void Connection::fail(const Result& result, ErrorClass blame) const {
  const std::string_view state = state_of(result);
  // A lost connection, a deadlock, a restart, or a lock that was not to be had in time.
  if (state.empty() || state.starts_with("08") || state.starts_with("40") || state.starts_with("57P") ||
      state == "55P03")
    blame = ErrorClass::transient;
  throw Error(state.starts_with("23") ? ErrorClass::constraint : blame, printable(reason(result)));
}

void Connection::check(int outcome) const {
  if (outcome != 1) fail(nullptr);
}

std::string Connection::reason(const Result& result) const {
  const char* const primary = PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY);
  if (primary == nullptr) return on_one_line(PQerrorMessage(get()));
  std::string message(first_characters(primary, 300));
  for (const char field : {PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT}) {
    if (const char* const more = PQresultErrorField(result.get(), field))
      message += fmt::format(" ({})", first_characters(more, 300));
  }
  return on_one_line(message);
}

std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers;
  pointers.reserve(texts.size());
  for (const std::string& text : texts) pointers.push_back(text.c_str());
  return pointers;
}

std::string quote_short_name(std::string_view name) {
  if (name.size() > longest_name) {
    fail(ErrorClass::system, "the name {} is over PostgreSQL's limit of {} bytes; choose a shorter one",
         in_quotes(name), longest_name);
  }
  return quote_name(name);
}

std::string quote_table_name(std::string_view name) {
  const size_t dot = name.find('.');
  if (dot == std::string_view::npos) return quote_short_name(name);
  return quote_short_name(name.substr(0, dot)) + "." + quote_short_name(name.substr(dot + 1));
}

}  // namespace filter::postgres
