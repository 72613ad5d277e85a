#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"

namespace filter {

// How a database keeps a value, in the order in which SQLite sorts them. A record does not always show it.
enum class Storage : uint8_t { number, text, blob };

// The key of a row, to come back to.
struct SavedKey {
  Storage storage;
  std::string text;
};

// What reading needs of a database. It changes nothing there. One thread at a time, except where noted.
class Cursor {
 public:
  virtual ~Cursor() = default;

  // A user's name for a table or a view, as SQL; nothing if there is none.
  virtual std::optional<std::string> find_table(const std::string& name) = 0;

  struct Description {
    std::vector<std::string> columns;
    size_t parameters = 0;
  };
  // Takes the place of any earlier query.
  virtual Description prepare(const std::string& query) = 0;
  // `key` is one more parameter, behind the others.
  virtual void start(std::vector<std::string> parameters, const std::optional<SavedKey>& key) = 0;

  // Fills in the next row, which is valid until the next call. A value that a record cannot hold is a fault.
  // At the end it returns false, having let go of its locks.
  virtual bool fetch(std::span<Value> row, Arena& arena) = 0;

  // In the row just fetched.
  virtual Storage storage_of(size_t /*column*/) const { return Storage::text; }

  // Makes a fetch() throw Cancelled. Called from another thread.
  virtual void interrupt() = 0;

  // Whether reading may keep others from writing, and whether one of them is waiting now. The second is
  // asked many times a second.
  virtual bool excludes_writers() { return false; }
  virtual bool has_waiting_writer() { return false; }
};

struct QueryOptions {
  std::string query;  // or the name of a table
  std::vector<std::string> parameters;
  std::optional<std::string> key;  // a unique field to order by
};

std::unique_ptr<Source> make_sql_source(std::unique_ptr<Cursor> cursor, const QueryOptions& options);

}  // namespace filter
