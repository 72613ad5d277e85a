#include <fcntl.h>

#include <filesystem>

#include "libfilter/formats/sqlite/connection.hpp"
#include "libfilter/io/descriptor.hpp"
#include "tools/jobs/store/session.hpp"

namespace filter::repo {
namespace {

// An execution's lock is one byte of a file beside the database. Like flock it belongs to the open file, but
// one file serves all executions, and it can be tested without being taken.
struct flock byte_of(int64_t execution) {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = execution, .l_len = 1};
}

class SqliteSession final : public Session {
 public:
  SqliteSession(const std::string& path, bool create)
      : connection_(path, create), locks_path_(std::filesystem::weakly_canonical(path).string() + ".lock") {
    // WAL does not work on network file systems. With a journal that stays, a commit is durable without a
    // further sync of the folder. A database that its owner has put in another mode is left so.
    if (run("PRAGMA journal_mode").at(0).text(0) == "delete") run("PRAGMA journal_mode = PERSIST");
    run("PRAGMA synchronous = FULL");
  }

  Traits traits() const override { return {"INTEGER PRIMARY KEY AUTOINCREMENT", "BLOB", {}}; }

  bool has_table(std::string_view name) override {
    return !run("SELECT 1 FROM sqlite_master WHERE name = $1", name).empty();
  }

  Rows execute(const std::string& sql, const std::vector<Argument>& arguments) override {
    const sqlite::Statement statement = connection_.prepare(sql);
    for (size_t i = 0; i < arguments.size(); ++i) {
      const int position = sqlite3_bind_parameter_index(statement.get(), fmt::format("${}", i + 1).c_str());
      if (bind(statement.get(), position, arguments[i]) != SQLITE_OK) connection_.fail();
    }
    Rows rows;
    while (connection_.step(statement)) {
      Row& row = rows.emplace_back();
      for (int column = 0; column < sqlite3_column_count(statement.get()); ++column)
        row.cells.emplace_back(sqlite::column_text(statement.get(), column));
    }
    return rows;
  }

  void begin(bool /*exclusive*/) override { run("BEGIN IMMEDIATE"); }

  bool lock(int64_t execution) override {
    locks_ = Descriptor(open(locks_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!locks_) fail_errno("cannot open", locks_path_);
    struct flock range = byte_of(execution);
    if (fcntl(locks_.get(), F_OFD_SETLK, &range) == 0) return true;
    if (errno != EAGAIN && errno != EACCES) fail_errno("cannot lock", locks_path_);
    return false;
  }

  bool is_locked(int64_t execution) override {
    const Descriptor locks(open(locks_path_.c_str(), O_RDONLY | O_CLOEXEC));
    if (!locks && errno == ENOENT) return false;
    struct flock range = byte_of(execution);
    if (!locks || fcntl(locks.get(), F_OFD_GETLK, &range) != 0) fail_errno("cannot test", locks_path_);
    return range.l_type != F_UNLCK;
  }

 private:
  static int bind(sqlite3_stmt* statement, int position, const Argument& argument) {
    if (const auto* const number = std::get_if<int64_t>(&argument))
      return sqlite3_bind_int64(statement, position, *number);
    if (const auto* const text = std::get_if<std::string_view>(&argument))
      return sqlite::bind(statement, position, Value::of_text(*text));
    const std::string_view bytes = std::get<Blob>(argument).bytes;
    // A null pointer would be NULL.
    return sqlite3_bind_blob64(statement, position, bytes.empty() ? "" : bytes.data(), bytes.size(),
                               SQLITE_STATIC);
  }

  sqlite::Connection connection_;
  std::string locks_path_;
  Descriptor locks_;
};

}  // namespace

std::unique_ptr<Session> open_sqlite_session(const std::string& path, bool create) {
  return std::make_unique<SqliteSession>(path, create);
}

}  // namespace filter::repo
