#include <algorithm>
#include <array>

#include "libfilter/io/descriptor.hpp"
#include "libfilter/record/json_text.hpp"
#include "libfilter/record/reading.hpp"
#include "tools/services/postgres/connection.hpp"
#include "tools/services/postgres/copy_format.hpp"
#include "tools/services/postgres/postgres.hpp"

namespace filter {
namespace {

using namespace postgres;

// What has no kind of its own here, such as NaN, a date BC or an array, stays the server's text.
Value value_of(Oid oid, std::string_view text, Arena& arena) {
  const Value as_is = Value::of_text(text);
  switch (oid) {
    case type::boolean: return Value::of_boolean(text == "t");
    case type::smallint:
    case type::integer:
    case type::bigint:
    case type::numeric:
    case type::real:
    case type::double_precision:
      return !text.empty() && is_digit(text.back()) ? Value::of_text(text, Kind::spelled) : as_is;
    case type::date:
    case type::timestamptz: {
      const Value moment = as_moment(as_is);
      return moment.is_moment() ? moment : as_is;
    }
    case type::json:
    case type::jsonb: {
      char* const start = arena.allocate(text.size());
      return value_of_json({start, write_minified(start, arena.copy(text))}, {Content::string}, arena);
    }
    default: return as_is;
  }
}

// libpq makes a whole result for each row of a plain query, which costs more than the server's work on that
// row. Returns nothing unless the query is plainly one that COPY takes.
std::optional<std::string> as_copy(std::string_view query) {
  query = query.substr(0, query.find_last_not_of("; \t\r\n") + 1);
  const std::string start = folded(trim(query));
  const auto begins = [&](std::string_view word) { return start.starts_with(word); };
  if (query.find(';') != std::string_view::npos || std::ranges::none_of(std::array{"select", "with"}, begins))
    return std::nullopt;
  // The query may end in a comment.
  return fmt::format("COPY ({}\n) TO STDOUT", query);
}

class PostgresCursor final : public Cursor {
 public:
  explicit PostgresCursor(const std::string& url) : url_(url), connection_(url) {
    connection_.run("SET default_transaction_read_only = on");
  }
  PostgresCursor(const PostgresCursor&) = delete;
  PostgresCursor& operator=(const PostgresCursor&) = delete;

  // The server would go on working until it next had something to send.
  ~PostgresCursor() override {
    if (PQtransactionStatus(connection_.get()) != PQTRANS_ACTIVE) return;
    PGcancel* const request = PQgetCancel(connection_.get());
    std::array<char, 256> ignored{};
    PQcancel(request, ignored.data(), ignored.size());
    PQfreeCancel(request);
  }

  std::optional<std::string> find_table(const std::string& name) override {
    return connection_.find_table(name);
  }

  Description prepare(const std::string& query) override {
    const Result result = connection_.prepare(query);
    Description description = {{}, static_cast<size_t>(PQnparams(result.get()))};
    types_.clear();
    for (int i = 0; i < PQnfields(result.get()); ++i) {
      description.columns.emplace_back(PQfname(result.get(), i));
      types_.push_back(PQftype(result.get(), i));
    }
    copy_ = description.parameters == 0 ? as_copy(query) : std::nullopt;
    return description;
  }

  void start(std::vector<std::string> parameters, const std::optional<SavedKey>& key) override {
    if (copy_) {
      connection_.check(
          PQsendQueryParams(connection_.get(), copy_->c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0));
      if (PQnfields(next_result().get()) != std::ssize(types_))
        fail(ErrorClass::transient, "the columns have changed just now; try again");
      return;
    }
    if (key) parameters.push_back(key->text);
    const std::vector<const char*> values = pointers_to(parameters);
    connection_.check(PQsendQueryPrepared(connection_.get(), "", static_cast<int>(values.size()),
                                          values.data(), nullptr, nullptr, 0));
    connection_.check(PQsetSingleRowMode(connection_.get()));
  }

  bool fetch(std::span<Value> row, Arena& arena) override {
    has_moved_ = true;
    if (!(copy_ ? fetch_copied(row, arena) : fetch_plain(row))) {
      // A failure may follow any number of rows.
      while (next_result()) {
      }
      return false;
    }
    for (size_t i = 0; i < row.size(); ++i) {
      if (!row[i].is(Kind::null)) row[i] = value_of(types_[i], row[i].chars(), arena);
    }
    return true;
  }

  // A query keeps others from adding a column, and the server cannot see that it waits for them through a
  // pipe.
  bool excludes_writers() override { return true; }

  // Asking takes a second session, so it is done only after a second without a row.
  bool has_waiting_writer() override {
    if (std::exchange(has_moved_, false)) still_since_ = Clock::now();
    if (Clock::now() < still_since_ + std::chrono::seconds(1)) return false;
    has_moved_ = true;
    try {
      if (!lookout_) lookout_.emplace(url_);
      const Result waiting = lookout_->run(
          "SELECT 1 FROM pg_catalog.pg_locks WHERE NOT granted AND $1 = ANY "
          "(pg_catalog.pg_blocking_pids(pid))",
          std::to_string(PQbackendPID(connection_.get())));
      return PQntuples(waiting.get()) > 0;
    } catch (const Error&) {
      lookout_.reset();
      return false;
    }
  }

  void interrupt() override { alarm_.raise(); }

 private:
  void await_more() {
    alarm_.await_input(PQsocket(connection_.get()), {});
    connection_.check(PQconsumeInput(connection_.get()));
  }

  // Null after the last.
  Result next_result() {
    while (PQisBusy(connection_.get()) != 0) await_more();
    Result result(PQgetResult(connection_.get()));
    return result ? connection_.check(std::move(result)) : nullptr;
  }

  // These two give text and nulls.
  bool fetch_plain(std::span<Value> row) {
    row_ = next_result();
    if (PQresultStatus(row_.get()) != PGRES_SINGLE_TUPLE) return false;
    for (int i = 0; i < std::ssize(row); ++i) {
      const std::string_view text(PQgetvalue(row_.get(), 0, i), PQgetlength(row_.get(), 0, i));
      row[i] = text.empty() && PQgetisnull(row_.get(), 0, i) != 0 ? Value::null() : Value::of_text(text);
    }
    return true;
  }

  bool fetch_copied(std::span<Value> row, Arena& arena) {
    char* bytes = nullptr;
    int size = 0;
    while ((size = PQgetCopyData(connection_.get(), &bytes, /*async=*/1)) == 0) await_more();
    if (size == -1) return false;
    if (size < 0) connection_.fail(nullptr);
    const std::unique_ptr<char, decltype(&PQfreemem)> owner(bytes, PQfreemem);
    std::string_view rest = arena.copy({bytes, static_cast<size_t>(size)});
    for (Value& value : row) value = take_copy_field(rest, arena);
    return true;
  }

  std::string url_;
  Connection connection_;
  Alarm alarm_;
  std::vector<Oid> types_;
  std::optional<std::string> copy_;
  Result row_;
  std::optional<Connection> lookout_;
  bool has_moved_ = false;
  Clock::time_point still_since_;
};

}  // namespace

std::unique_ptr<Cursor> open_postgres_cursor(const std::string& url) {
  return std::make_unique<PostgresCursor>(url);
}

}  // namespace filter
