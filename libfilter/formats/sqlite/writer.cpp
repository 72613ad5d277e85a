#include "libfilter/formats/sqlite/writer.hpp"

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/sqlite/write_behind.hpp"

namespace filter::sqlite {
namespace {

class StatementWriter final : public Writer {
 public:
  StatementWriter(const Connection& connection, Statement for_one, Statement for_many)
      : connection_(connection), for_one_(std::move(for_one)), for_many_(std::move(for_many)) {}

  std::unique_ptr<Parcel> pack(std::span<const Value> values) override {
    write_behind_.catch_up();
    return std::make_unique<Rows>(*this, values);
  }

 private:
  class Rows final : public Parcel {
   public:
    Rows(StatementWriter& writer, std::span<const Value> values) : writer_(writer), values_(values) {}

    std::optional<std::string> send(size_t first, size_t count) override {
      const size_t width = writer_.columns.size();
      return writer_.write(values_.subspan(first * width, count * width));
    }

   private:
    StatementWriter& writer_;
    std::span<const Value> values_;
  };

  std::optional<std::string> write(std::span<const Value> values) {
    run(save_);
    std::optional<std::string> refusal;
    const size_t many = for_many_ ? sqlite3_bind_parameter_count(for_many_.get()) : SIZE_MAX;
    while (!values.empty() && !refusal) {
      const size_t count = values.size() >= many ? many : columns.size();
      refusal = run(count == many ? for_many_ : for_one_, values.first(count));
      values = values.subspan(count);
    }
    if (refusal) run(take_back_);
    run(release_);
    return refusal;
  }

  std::optional<std::string> run(const Statement& statement, std::span<const Value> values = {}) {
    sqlite3_stmt* const handle = statement.get();
    int parameter = 0;
    for (const Value value : values) {
      if (bind(handle, ++parameter, value) != SQLITE_OK) connection_.fail();
    }
    while (sqlite3_step(handle) == SQLITE_ROW) {
    }
    const int code = sqlite3_reset(handle);
    if (code == SQLITE_OK) return std::nullopt;
    // ON CONFLICT ROLLBACK ends the whole transaction, and then nothing can be skipped.
    const bool is_refusal = (code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH || code == SQLITE_TOOBIG) &&
                            sqlite3_get_autocommit(connection_.get()) == 0;
    if (!is_refusal) connection_.fail();
    return with_values(sqlite3_errmsg(connection_.get()), values);
  }

  // SQLite names the columns at fault, as in "t.a, t.b", but not their values.
  std::string with_values(const std::string& message, std::span<const Value> row) const {
    Arena arena;
    std::string shown;
    for (size_t i = 0; i < columns.size() && row.size() == columns.size(); ++i) {
      if ((message + ",").find("." + columns[i].name + ",") == std::string::npos) continue;
      shown += fmt::format("{}{} is {}", shown.empty() ? "" : ", ", columns[i].name,
                           row[i].is(Kind::null) ? "null" : in_quotes(text_of(row[i], arena)));
    }
    return shown.empty() ? message : fmt::format("{} ({})", message, shown);
  }

  const Connection& connection_;
  WriteBehind write_behind_{sqlite3_db_filename(connection_.get(), "main")};
  Statement for_one_;
  Statement for_many_;
  Statement save_ = connection_.prepare("SAVEPOINT parcel");
  Statement take_back_ = connection_.prepare("ROLLBACK TO parcel");
  Statement release_ = connection_.prepare("RELEASE parcel");
};

}  // namespace

std::unique_ptr<Writer> make_writer(const Connection& connection, std::vector<TableColumn> columns,
                                    Statement for_one, Statement for_many) {
  auto writer = std::make_unique<StatementWriter>(connection, std::move(for_one), std::move(for_many));
  writer->columns = std::move(columns);
  return writer;
}

}  // namespace filter::sqlite
