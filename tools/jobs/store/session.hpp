#pragma once

// All that differs between a repository in SQLite and one in PostgreSQL.

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace filter::repo {

// For what need not be UTF-8, such as a path.
struct Blob {
  std::string_view bytes;
};
using Argument = std::variant<int64_t, std::string_view, Blob>;

// No column of the repository is ever null.
struct Row {
  std::vector<std::string> cells;

  const std::string& text(size_t column) const { return cells.at(column); }
  int64_t number(size_t column) const { return std::stoll(text(column)); }
};
using Rows = std::vector<Row>;

// One thread at a time. A lost connection is an error of class `transient`.
class Session {
 public:
  struct Traits {
    std::string_view serial_key;  // the type of a key that is never used twice
    std::string_view bytes;       // the type of a Blob
    // How long a run that has lost its lock, but lives, may need to take it again.
    std::chrono::milliseconds grace;
  };

  virtual ~Session() = default;

  virtual Traits traits() const = 0;
  virtual bool has_table(std::string_view name) = 0;

  // One statement, with parameters $1, $2...
  virtual Rows execute(const std::string& sql, const std::vector<Argument>& arguments) = 0;
  template <typename... Arguments>
  Rows run(const std::string& sql, const Arguments&... arguments) {
    return execute(sql, {argument(arguments)...});
  }

  // Starts a transaction. Those that are `exclusive` run one at a time.
  virtual void begin(bool exclusive) = 0;

  // Takes an execution's lock, if it is free, for as long as this session and its process live.
  virtual bool lock(int64_t execution) = 0;
  // Asks about another session's lock. Within a transaction, a no stays true until its end.
  virtual bool is_locked(int64_t execution) = 0;

 private:
  template <typename Type>
  static Argument argument(const Type& value) {
    if constexpr (std::is_integral_v<Type>) {
      return static_cast<int64_t>(value);
    } else {
      return value;
    }
  }
};

std::unique_ptr<Session> open_sqlite_session(const std::string& path, bool create);
std::unique_ptr<Session> open_postgres_session(const std::string& url);

// Rolls back unless it is committed.
class Transaction {
 public:
  Transaction(Session& session, bool exclusive) : session_(&session) { session.begin(exclusive); }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() {
    try {
      if (session_ != nullptr) session_->run("ROLLBACK");
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first error has ended it already
    }
  }

  void commit() {
    session_->run("COMMIT");
    session_ = nullptr;
  }

 private:
  Session* session_;
};

}  // namespace filter::repo
