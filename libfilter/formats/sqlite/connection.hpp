#pragma once

#include <sqlite3.h>

#include <memory>
#include <string>

#include "libfilter/base/error.hpp"
#include "libfilter/record/value.hpp"

namespace filter::sqlite {

struct Finalize {
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};
using Statement = std::unique_ptr<sqlite3_stmt, Finalize>;

// One thread at a time. It waits for other processes' locks.
class Connection {
 public:
  Connection(std::string path, bool create);

  // `sql` is one statement. What is wrong with it is an error of the class `blame`.
  Statement prepare(const std::string& sql, ErrorClass blame = ErrorClass::system) const;
  // Whether it has come to a row.
  bool step(const Statement& statement) const;
  void execute(const std::string& sql) const { step(prepare(sql)); }

  // Throws the latest error.
  [[noreturn]] void fail(ErrorClass blame = ErrorClass::system) const;

  sqlite3* get() const { return handle_.get(); }

 private:
  struct Close {
    void operator()(sqlite3* handle) const { sqlite3_close_v2(handle); }
  };

  std::string path_;
  std::unique_ptr<sqlite3, Close> handle_;
};

// Takes a value from value_for(). Its characters must last until the statement has run. Returns SQLite's
// code.
int bind(sqlite3_stmt* statement, int parameter, Value value);

// Of the present row; empty for null.
std::string_view column_text(sqlite3_stmt* statement, int column);

}  // namespace filter::sqlite
