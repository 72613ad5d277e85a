#include <atomic>
#include <charconv>

#include "libfilter/base/hex.hpp"
#include "libfilter/formats/sql/syntax.hpp"
#include "libfilter/formats/sqlite/connection.hpp"
#include "libfilter/formats/sqlite/sqlite.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// As PostgreSQL shows bytes: \x00ff.
constexpr std::string_view blob_prefix = "\\x";

class SqliteCursor final : public Cursor {
 public:
  explicit SqliteCursor(const std::string& path) : connection_(path, false) {
    connection_.execute("PRAGMA query_only = ON");
  }

  std::optional<std::string> find_table(const std::string& name) override {
    const sqlite::Statement info = connection_.prepare("SELECT 1 FROM pragma_table_xinfo(?)");
    sqlite::bind(info.get(), 1, Value::of_text(name));
    return connection_.step(info) ? std::optional(quote_name(name)) : std::nullopt;
  }

  Description prepare(const std::string& query) override {
    query_ = connection_.prepare(query, ErrorClass::usage);
    if (sqlite3_stmt_readonly(query_.get()) == 0)
      fail_usage("the query would change the database; write a SELECT");
    Description description;
    is_boolean_.clear();
    for (int i = 0; i < sqlite3_column_count(query_.get()); ++i) {
      description.columns.emplace_back(sqlite3_column_name(query_.get(), i));
      const char* const type = sqlite3_column_decltype(query_.get(), i);
      is_boolean_.push_back(type != nullptr && folded(type).starts_with("bool"));
    }
    for (int i = 1; i <= sqlite3_bind_parameter_count(query_.get()); ++i)
      description.parameters = std::max(description.parameters, number_of_parameter(i));
    return description;
  }

  void start(std::vector<std::string> parameters, const std::optional<SavedKey>& key) override {
    for (int i = 1; i <= sqlite3_bind_parameter_count(query_.get()); ++i) {
      if (key && number_of_parameter(i) > parameters.size()) {
        if (bind_key(i, *key) != SQLITE_OK) connection_.fail();
        continue;
      }
      // As text, a number would be greater than every sum.
      const Value cell = Value::of_cell(parameters_.copy(parameters[number_of_parameter(i) - 1]),
                                        {Content::plain_numbers, DecimalMark::open});
      const Value value = value_for(Holds::anything, cell, parameters_);
      if (sqlite::bind(query_.get(), i, value.is_number() ? value : Value::of_text(cell.chars())) !=
          SQLITE_OK)
        connection_.fail();
    }
  }

  bool fetch(std::span<Value> row, Arena& arena) override {
    const int code = interrupted_ ? SQLITE_INTERRUPT : sqlite3_step(query_.get());
    if (code == SQLITE_INTERRUPT) throw Cancelled();
    if (code == SQLITE_DONE) return false;
    if (code != SQLITE_ROW) connection_.fail();
    for (size_t i = 0; i < row.size(); ++i) row[i] = value_at(static_cast<int>(i), arena);
    return true;
  }

  Storage storage_of(size_t column) const override {
    const int type = sqlite3_column_type(query_.get(), static_cast<int>(column));
    return type == SQLITE_BLOB ? Storage::blob : type == SQLITE_TEXT ? Storage::text : Storage::number;
  }

  void interrupt() override {
    interrupted_ = true;
    sqlite3_interrupt(connection_.get());
  }

  bool excludes_writers() override {
    const sqlite::Statement mode = connection_.prepare("PRAGMA journal_mode");
    return connection_.step(mode) && sqlite::column_text(mode.get(), 0) != "wal";
  }

  bool has_waiting_writer() override {
    sqlite3_file* file = nullptr;
    sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
    int reserved = 0;
    file->pMethods->xCheckReservedLock(file, &reserved);
    return reserved != 0;
  }

 private:
  // SQLite takes $2 for a name, and numbers it by where it first appears.
  size_t number_of_parameter(int index) const {
    const char* const spelling = sqlite3_bind_parameter_name(query_.get(), index);
    const std::string_view digits = spelling == nullptr ? "" : spelling + 1;
    size_t number = 0;
    std::from_chars(digits.begin(), digits.end(), number);
    return number == 0 ? index : number;
  }

  int bind_key(int parameter, const SavedKey& key) {
    sqlite3_stmt* const query = query_.get();
    const std::string_view text = parameters_.copy(key.text);
    if (key.storage == Storage::text) return sqlite::bind(query, parameter, Value::of_text(text));
    if (key.storage == Storage::blob) {
      const std::string bytes = from_hex(text.substr(blob_prefix.size())).value();
      return sqlite3_bind_blob64(query, parameter, bytes.data(), bytes.size(), SQLITE_TRANSIENT);
    }
    int64_t integer = text == "true" ? 1 : 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), integer);
    if ((end == text.end() && error == std::errc()) || text == "true" || text == "false")
      return sqlite3_bind_int64(query, parameter, integer);
    double real = 0;
    std::from_chars(text.begin(), text.end(), real);
    return sqlite3_bind_double(query, parameter, real);
  }

  Value value_at(int column, Arena& arena) const {
    sqlite3_value* const value = sqlite3_column_value(query_.get(), column);
    const auto bytes = [&](const void* data) {
      return data == nullptr ? ""
                             : std::string_view(static_cast<const char*>(data), sqlite3_value_bytes(value));
    };
    switch (sqlite3_value_type(value)) {
      case SQLITE_NULL: return Value::null();
      case SQLITE_BLOB:
        return Value::of_text(
            arena.copy(std::string(blob_prefix) + to_hex(bytes(sqlite3_value_blob(value)))));
      case SQLITE_INTEGER: {
        const int64_t integer = sqlite3_value_int64(value);
        const bool is_flag = is_boolean_[column] && (integer == 0 || integer == 1);
        return is_flag ? Value::of_boolean(integer == 1) : Value::of_integer(integer);
      }
      case SQLITE_FLOAT: {
        const double real = sqlite3_value_double(value);
        const Value finite = Value::of_real(real);
        return finite.is_number() ? finite : Value::of_text(real > 0 ? "Infinity" : "-Infinity");
      }
      default: break;
    }
    const std::string_view text = bytes(sqlite3_value_text(value));
    if (is_ascii(text) || is_valid_utf8(text)) return Value::of_text(text);
    return Value::fault("is not UTF-8; select hex() of it, or set such rows aside with --rejects FILE");
  }

  sqlite::Connection connection_;
  Arena parameters_;
  sqlite::Statement query_;
  std::vector<bool> is_boolean_;
  std::atomic<bool> interrupted_ = false;
};

}  // namespace

std::unique_ptr<Cursor> open_sqlite_cursor(const std::string& path) {
  return std::make_unique<SqliteCursor>(path);
}

}  // namespace filter
