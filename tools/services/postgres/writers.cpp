#include "tools/services/postgres/writers.hpp"

#include <algorithm>
#include <array>

#include "libfilter/base/unicode.hpp"
#include "tools/services/postgres/copy_format.hpp"

namespace filter::postgres {
namespace {

// Reads the results of what has been sent. Returns the first that failed, or null.
Result first_failure(const Connection& connection) {
  Result failure;
  while (Result result{PQgetResult(connection.get())}) {
    if (!failure && has_failed(result)) failure = std::move(result);
  }
  return failure;
}

// The column that COPY was reading, from a context such as `COPY t, line 1, column qty: "x"`.
std::string column_at_fault(const Result& failure) {
  const char* const field = PQresultErrorField(failure.get(), PG_DIAG_CONTEXT);
  const std::string_view context = field == nullptr ? "" : field;
  constexpr std::string_view before = ", line 1, column ";
  const size_t found = context.find(before);
  if (found == std::string_view::npos) return "";
  const std::string_view rest = context.substr(found + before.size());
  return fmt::format("{}: ", rest.substr(0, rest.find(':')));
}

// Ends the savepoint that a run of rows began with. Returns the reason if one of them was refused.
std::optional<std::string> settle(const Connection& connection, const Result& failure) {
  if (!failure) {
    connection.run("RELEASE parcel");
    return std::nullopt;
  }
  // Bad data, a constraint, a view's check, a trigger's RAISE, and a value too large for its index.
  const auto is_state = [&](std::string_view start) { return state_of(failure).starts_with(start); };
  if (std::ranges::none_of(std::array{"22", "23", "44", "P0", "54000"}, is_state)) connection.fail(failure);
  std::string reason = column_at_fault(failure) + connection.reason(failure);
  connection.run("ROLLBACK TO parcel; RELEASE parcel");
  return reason;
}

class CopyWriter final : public Writer {
 public:
  CopyWriter(const Connection& connection, std::string copy, std::string afterwards)
      : connection_(connection), copy_(std::move(copy)), afterwards_(std::move(afterwards)) {}

  std::unique_ptr<Parcel> pack(std::span<const Value> values) override {
    return std::make_unique<Rows>(*this, values);
  }

  bool confirm() override { return !end_copy(); }

 private:
  class Rows final : public Parcel {
   public:
    Rows(CopyWriter& writer, std::span<const Value> values)
        : writer_(writer), data_(writer.columns, values) {}

    std::optional<std::string> send(size_t first, size_t count) override {
      writer_.begin_copy(data_.is_binary());
      writer_.put(data_.rows(first, count));
      return writer_.end_copy();
    }

    size_t post() override {
      // An upsert checks only the last record with each key, so its verdict depends on where the runs end.
      if (!writer_.afterwards_.empty() || (writer_.is_copying_ && writer_.is_binary_ != data_.is_binary()))
        return 0;
      if (!writer_.is_copying_) writer_.begin_copy(data_.is_binary());
      writer_.put(data_.rows());
      return data_.rows().size();
    }

   private:
    CopyWriter& writer_;
    CopyData data_;
  };

  void put(std::string_view bytes) const {
    // In pieces, so that the server works on one while the next is on its way.
    constexpr size_t piece = 64 << 10;
    for (size_t at = 0; at < bytes.size(); at += piece) {
      const auto size = static_cast<int>(std::min(piece, bytes.size() - at));
      connection_.check(PQputCopyData(connection_.get(), &bytes[at], size));
    }
  }

  void begin_copy(bool binary) {
    connection_.run(fmt::format("SAVEPOINT parcel; {}{}", copy_, binary ? " (FORMAT binary)" : ""));
    is_copying_ = true;
    is_binary_ = binary;
    put(CopyData::header(binary));
  }

  std::optional<std::string> end_copy() {
    is_copying_ = false;
    put(CopyData::trailer(is_binary_));
    connection_.check(PQputCopyEnd(connection_.get(), nullptr));
    Result failure = first_failure(connection_);
    if (!failure && !afterwards_.empty()) {
      connection_.check(PQsendQuery(connection_.get(), afterwards_.c_str()));
      failure = first_failure(connection_);
    }
    return settle(connection_, failure);
  }

  const Connection& connection_;
  std::string copy_;
  std::string afterwards_;
  bool is_copying_ = false;
  bool is_binary_ = false;
};

class StatementWriter final : public Writer {
 public:
  StatementWriter(const Connection& connection, std::string sql)
      : connection_(connection), sql_(std::move(sql)) {}

  std::unique_ptr<Parcel> pack(std::span<const Value> values) override {
    return std::make_unique<Parameters>(*this, values);
  }

 private:
  class Parameters final : public Parcel {
   public:
    Parameters(const StatementWriter& writer, std::span<const Value> values) : writer_(writer) {
      for (const Value value : values) {
        const std::string_view text = text_of(value, arena_);
        if (text.find('\0') != std::string_view::npos) with_nul_.push_back(texts_.size());
        char* const terminated = arena_.allocate(text.size() + 1);
        *copy(terminated, text) = '\0';
        texts_.push_back(value.is(Kind::null) ? nullptr : terminated);
      }
    }

    std::optional<std::string> send(size_t first, size_t count) override {
      const size_t width = writer_.columns.size();
      // libpq would cut the text short there.
      const auto nul = std::ranges::lower_bound(with_nul_, first * width);
      if (nul != with_nul_.end() && *nul < (first + count) * width)
        return writer_.columns[*nul % width].name + " holds a NUL character, which PostgreSQL cannot store";
      return writer_.write(std::span(texts_).subspan(first * width, count * width));
    }

   private:
    const StatementWriter& writer_;
    Arena arena_;
    std::vector<const char*> texts_;
    std::vector<size_t> with_nul_;
  };

  // In libpq's pipeline mode, so that the rows share one round trip.
  std::optional<std::string> write(std::span<const char* const> parameters) const {
    PGconn* const handle = connection_.get();
    const size_t width = columns.size();
    connection_.run("SAVEPOINT parcel");
    connection_.check(PQenterPipelineMode(handle));
    connection_.check(PQsendPrepare(handle, "", sql_.c_str(), 0, nullptr));
    for (size_t at = 0; at < parameters.size(); at += width) {
      connection_.check(
          PQsendQueryPrepared(handle, "", static_cast<int>(width), &parameters[at], nullptr, nullptr, 0));
    }
    connection_.check(PQpipelineSync(handle));
    Result failure;
    for (size_t answers = 1 + parameters.size() / width; answers > 0; --answers) {
      Result answer = first_failure(connection_);
      if (!failure) failure = std::move(answer);
    }
    if (PQresultStatus(Result(PQgetResult(handle)).get()) == PGRES_PIPELINE_SYNC) PQexitPipelineMode(handle);
    return settle(connection_, failure);
  }

  const Connection& connection_;
  std::string sql_;
};

}  // namespace

std::unique_ptr<Writer> make_copy_writer(const Connection& connection, std::vector<TableColumn> columns,
                                         std::string copy, std::string afterwards) {
  auto writer = std::make_unique<CopyWriter>(connection, std::move(copy), std::move(afterwards));
  writer->columns = std::move(columns);
  return writer;
}

std::unique_ptr<Writer> make_statement_writer(const Connection& connection, std::vector<TableColumn> columns,
                                              std::string sql) {
  auto writer = std::make_unique<StatementWriter>(connection, std::move(sql));
  writer->columns = std::move(columns);
  return writer;
}

}  // namespace filter::postgres
