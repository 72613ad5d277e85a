#include "libfilter/formats/sqlite/connection.hpp"

#include <unistd.h>

#include <chrono>
#include <cstring>
#include <thread>

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/sql/syntax.hpp"

namespace filter::sqlite {
namespace {

using namespace std::chrono_literals;

// Long, because the holder may be another load.
constexpr auto lock_patience = 10min;

int wait_for_lock(void* path, int tries) {
  constexpr auto pause = 5ms;
  if (tries == 15s / pause)
    note(printable(static_cast<const char*>(path)), "waiting for another program's lock");
  std::this_thread::sleep_for(pause);
  return tries < lock_patience / pause ? 1 : 0;
}

}  // namespace

Connection::Connection(std::string path, bool create) : path_(std::move(path)) {
  // Counting allocations takes a global lock for each. This has no effect once SQLite is in use.
  static const int configured [[maybe_unused]] = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

  // To SQLite, "", ":memory:" and "file:..." are no paths, and records sent there would vanish.
  const std::string file = path_.starts_with('/') ? path_ : "./" + path_;
  sqlite3* handle = nullptr;
  // Even a reader may have to take back what a killed writer left. A protected file is opened to read only.
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
  const int code = sqlite3_open_v2(file.c_str(), &handle, flags, nullptr);
  handle_.reset(handle);
  if (code != SQLITE_OK) {
    errno = sqlite3_system_errno(handle);
    if (errno == 0) fail();
    // SQLite has tried again to read only, and that has hidden why it could not make the file.
    const std::string folder = file.substr(0, file.rfind('/') + 1);
    if (create && errno == ENOENT && access(folder.c_str(), W_OK) != 0) fail_errno("cannot make", path_);
    fail_errno("cannot open", path_);
  }
  sqlite3_busy_handler(handle, wait_for_lock, const_cast<char*>(sqlite3_db_filename(handle, "main")));
}

Statement Connection::prepare(const std::string& sql, ErrorClass blame) const {
  sqlite3_stmt* handle = nullptr;
  const char* rest = nullptr;
  const int code = sqlite3_prepare_v2(get(), sql.c_str(), -1, &handle, &rest);
  Statement statement(handle);
  if (code != SQLITE_OK) fail(code == SQLITE_ERROR ? blame : ErrorClass::system);
  if (!statement || !without_terminator(rest).empty()) fail_usage("give exactly one SQL statement");
  return statement;
}

bool Connection::step(const Statement& statement) const {
  const int code = sqlite3_step(statement.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) fail();
  return code == SQLITE_ROW;
}

void Connection::fail(ErrorClass blame) const {
  const int code = sqlite3_errcode(get());
  throw Error(code == SQLITE_BUSY         ? ErrorClass::transient
              : code == SQLITE_CONSTRAINT ? ErrorClass::constraint
                                          : blame,
              printable(sqlite3_errmsg(get())), {path_});
}

int bind(sqlite3_stmt* statement, int parameter, Value value) {
  const auto bind_text = [&](std::string_view text, sqlite3_destructor_type lifetime) {
    // A null pointer would be NULL.
    return sqlite3_bind_text(statement, parameter, text.empty() ? "" : text.data(),
                             static_cast<int>(text.size()), lifetime);
  };
  if (value.has_chars()) return bind_text(value.chars(), SQLITE_STATIC);
  switch (value.kind()) {
    case Kind::null: return sqlite3_bind_null(statement, parameter);
    case Kind::boolean: return sqlite3_bind_int(statement, parameter, value.boolean() ? 1 : 0);
    case Kind::decimal: return sqlite3_bind_int64(statement, parameter, value.units());
    case Kind::real: return sqlite3_bind_double(statement, parameter, value.real());
    default: break;
  }
  char text[longest_scalar];
  return bind_text({text, write_scalar(text, value)}, SQLITE_TRANSIENT);
}

std::string_view column_text(sqlite3_stmt* statement, int column) {
  const auto* const text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  if (text == nullptr) return "";
  return {text, static_cast<size_t>(sqlite3_column_bytes(statement, column))};
}

}  // namespace filter::sqlite
