#include <array>

#include "libfilter/io/descriptor.hpp"
#include "libfilter/record/json_text.hpp"
#include "libfilter/record/reading.hpp"
#include "tools/services/postgres/connection.hpp"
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
    case type::double_precision: return is_digit(text.back()) ? Value::of_text(text, Kind::spelled) : as_is;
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

class PostgresCursor final : public Cursor {
 public:
  explicit PostgresCursor(const std::string& url) : connection_(url) {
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
    for (int i = 0; i < PQnfields(result.get()); ++i)
      description.columns.emplace_back(PQfname(result.get(), i));
    return description;
  }

  void start(std::vector<std::string> parameters, const std::optional<SavedKey>& key) override {
    if (key) parameters.push_back(key->text);
    const std::vector<const char*> values = pointers_to(parameters);
    connection_.check(PQsendQueryPrepared(connection_.get(), "", static_cast<int>(values.size()),
                                          values.data(), nullptr, nullptr, 0));
    connection_.check(PQsetSingleRowMode(connection_.get()));
  }

  bool fetch(std::span<Value> row, Arena& arena) override {
    PGconn* const handle = connection_.get();
    while (PQisBusy(handle) != 0) {
      alarm_.await_input(PQsocket(handle), {});
      connection_.check(PQconsumeInput(handle));
    }
    row_ = connection_.check(Result(PQgetResult(handle)));
    if (PQresultStatus(row_.get()) != PGRES_SINGLE_TUPLE) {
      while (Result rest{PQgetResult(handle)}) connection_.check(std::move(rest));
      return false;
    }
    for (int i = 0; i < std::ssize(row); ++i) {
      const std::string_view text(PQgetvalue(row_.get(), 0, i), PQgetlength(row_.get(), 0, i));
      const bool null = text.empty() && PQgetisnull(row_.get(), 0, i) != 0;
      row[i] = null ? Value::null() : value_of(PQftype(row_.get(), i), text, arena);
    }
    return true;
  }

  void interrupt() override { alarm_.raise(); }

 private:
  Connection connection_;
  Alarm alarm_;
  Result row_;
};

}  // namespace

std::unique_ptr<Cursor> open_postgres_cursor(const std::string& url) {
  return std::make_unique<PostgresCursor>(url);
}

}  // namespace filter
