#pragma once

#include <libpq-fe.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libfilter/base/error.hpp"

namespace filter::postgres {

// The built-in types that matter here. Their numbers never change.
namespace type {
inline constexpr Oid boolean = 16, bigint = 20, smallint = 21, integer = 23, text = 25, json = 114,
                     real = 700, double_precision = 701, varchar = 1043, date = 1082, timestamp = 1114,
                     timestamptz = 1184, numeric = 1700, jsonb = 3802;
}  // namespace type

struct Clear {
  void operator()(PGresult* result) const { PQclear(result); }
};
using Result = std::unique_ptr<PGresult, Clear>;

bool has_failed(const Result& result);
// Five characters, or none if the server did not answer.
std::string_view state_of(const Result& result);

// A session in UTF-8, UTC and ISO dates. No message shows the password of its URL.
class Connection {
 public:
  explicit Connection(const std::string& url);

  // These throw if the statement fails. Without parameters, `sql` may be several statements.
  Result run(const std::string& sql) const;
  Result run(const std::string& sql, const std::string& parameter) const;

  // Makes `sql` the unnamed statement, and describes it. A mistake in it is a usage error.
  Result prepare(const std::string& sql) const;

  // A user's `table` or `schema.table` as SQL, if there is one: as written, or else in lower case.
  std::optional<std::string> find_table(const std::string& name) const;

  // Passes on a result that is no failure.
  Result check(Result result, ErrorClass blame = ErrorClass::system) const;
  // Throws unless a call to libpq has returned 1.
  void check(int outcome) const;
  [[noreturn]] void fail(const Result& result, ErrorClass blame = ErrorClass::system) const;
  // On one line.
  std::string reason(const Result& result) const;

  PGconn* get() const { return handle_.get(); }
  void close() { handle_.reset(); }

 private:
  struct Finish {
    void operator()(PGconn* handle) const { PQfinish(handle); }
  };

  std::unique_ptr<PGconn, Finish> handle_;
};

// Parameters as libpq takes them.
std::vector<const char*> pointers_to(const std::vector<std::string>& texts);

std::string quote_table_name(std::string_view name);
// Throws for a name that the server would cut short.
std::string quote_short_name(std::string_view name);

}  // namespace filter::postgres
