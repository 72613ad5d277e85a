#include "libfilter/formats/sql/sql_source.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "libfilter/formats/rec/spool.hpp"
#include "libfilter/formats/sql/syntax.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/record/field.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// The rows of a query, as batches. Their place is the table's name, or "query", and the row's number.
class QueryReader {
 public:
  QueryReader(Cursor& cursor, const QueryOptions& options) : cursor_(cursor) {
    const std::optional<std::string> table = cursor.find_table(options.query);
    if (!table && options.query.find_first_of(" \t\r\n(*") == std::string::npos)
      fail(ErrorClass::system, "there is no table {}; give a table's name, or a query",
           in_quotes(options.query));
    origin_ = table ? options.query : "query";
    const std::string query = table ? "SELECT * FROM " + *table : options.query;

    auto [columns, parameters] = cursor.prepare(query);
    if (columns.empty()) fail_usage("the query gives no columns; write a SELECT");
    if (parameters != options.parameters.size()) {
      fail_usage("the query has {} parameter{}, but {} given with --bind", parameters,
                 parameters == 1 ? "" : "s",
                 options.parameters.size() == 1 ? "1 is" : fmt::format("{} are", options.parameters.size()));
    }
    names_ = std::move(columns);
    make_names_distinct(names_);
    if (options.key) {
      const Field key(*options.key);
      const std::vector<uint32_t> positions = key.positions(header());
      if (positions.empty()) key.fail_unknown(names_);
      key_ = positions[0];
      cursor.prepare(
          fmt::format("SELECT * FROM ({}) AS keyed ORDER BY {}", without_terminator(query), *key_ + 1));
    }
    cursor.start(options.parameters);
  }

  bool has_ended() const { return ended_; }

  Batch read() {
    std::vector<Value> row(names_.size());
    std::vector<Reject> rejects;
    Arena arena;
    while (!builder_.is_full() && rejects.size() < 1000) {
      arena.clear();
      ended_ = !cursor_.fetch(row, arena);
      if (ended_) break;
      ++count_;
      if (key_) check_key(row[*key_], arena);
      const auto fault = std::ranges::find(row, Kind::fault, &Value::kind);
      if (fault != row.end()) {
        rejects.push_back(reject(row, fault - row.begin(), arena));
        continue;
      }
      for (size_t i = 0; i < row.size(); ++i) builder_.add(names_[i], row[i]);
      builder_.end_record(count_);
    }
    Batch batch;
    if (builder_.records() == 0) {
      batch = header();
    } else {
      builder_.finish(batch);
    }
    batch.origin.files = {origin_};
    batch.rejects = std::move(rejects);
    return batch;
  }

 private:
  Batch header() const {
    Batch batch;
    const Cells nulls = constant_cells(Value::null(), batch);
    for (const std::string& name : names_) batch.columns.push_back({name, nulls});
    return batch;
  }

  void check_key(Value key, Arena& arena) {
    const std::string_view text = text_of(key, arena);
    const bool is_missing = key.is(Kind::null) || key.is(Kind::fault);
    if (is_missing || (count_ > 1 && text == last_key_)) {
      throw Error(ErrorClass::invalid,
                  fmt::format("{} is {}; --key needs a field that is different in every row, and never null",
                              printable(names_[*key_]), is_missing ? "null" : in_quotes(text) + " again"),
                  {origin_, count_});
    }
    last_key_ = text;
  }

  Reject reject(std::span<const Value> row, size_t culprit, Arena& arena) const {
    JsonBuilder record(true, arena);
    for (size_t i = 0; i < row.size(); ++i)
      record.add(names_[i], row[i].is(Kind::fault) ? Value::null() : row[i]);
    return {Error(ErrorClass::parse, fmt::format("{} {}", printable(names_[culprit]), row[culprit].reason()),
                  {origin_, count_}),
            std::string(record.finish().chars()), static_cast<uint32_t>(builder_.records())};
  }

  Cursor& cursor_;
  std::string origin_;
  std::vector<std::string> names_;
  std::optional<size_t> key_;
  std::string last_key_;
  RecordBuilder builder_;
  uint64_t count_ = 0;
  bool ended_ = false;
};

// For a spool that only one thread writes.
class NoTurn final : public Turn {
 public:
  void wait() override {}
  void in_order(const std::function<void()>& section) override { section(); }
  void emit(Batch& /*batch*/) override {}
  void satisfied() override {}
  void note(std::string_view /*text*/) override {}
};

class SqlSource final : public Source {
 public:
  SqlSource(std::unique_ptr<Cursor> cursor, const QueryOptions& options)
      : cursor_(std::move(cursor)),
        excludes_writers_(cursor_->excludes_writers()),
        reader_(*cursor_, options) {}

  Task next() override {
    const std::lock_guard lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    if (spooled_) return next_spooled();
    if (reader_.has_ended()) return {};
    Task task = [read = reader_.read()](Batch& batch, Turn& /*turn*/) mutable { batch = std::move(read); };
    if (excludes_writers_ && !reader_.has_ended() && !watcher_.joinable())
      watcher_ = std::jthread([this](const std::stop_token& stop) { make_way_for_writers(stop); });
    return task;
  }

  void interrupt() override { cursor_->interrupt(); }

 private:
  // The writer may be the very sink that the pipeline is waiting for, so the rest of the rows are put aside.
  void make_way_for_writers(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    std::condition_variable_any pause;
    try {
      do {
        pause.wait_for(lock, stop, std::chrono::milliseconds(50), [] { return false; });
        if (stop.stop_requested() || reader_.has_ended()) return;
      } while (!cursor_->has_waiting_writer());

      Spool spool;
      NoTurn turn;
      while (!reader_.has_ended() && !stop.stop_requested()) {
        Batch batch = reader_.read();
        spooled_rejects_.push_back(std::exchange(batch.rejects, {}));
        spool.append(batch, turn);
      }
      spooled_ = spool.replay([](Batch& /*as it was*/) {});
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  Task next_spooled() {
    Task task = spooled_->next();
    if (!task) return {};
    return [task = std::move(task), &rejects = spooled_rejects_[replayed_++]](Batch& batch, Turn& turn) {
      task(batch, turn);
      batch.rejects = std::move(rejects);
    };
  }

  std::unique_ptr<Cursor> cursor_;
  bool excludes_writers_;
  QueryReader reader_;
  std::mutex mutex_;
  std::unique_ptr<Source> spooled_;
  std::vector<std::vector<Reject>> spooled_rejects_;  // by batch
  size_t replayed_ = 0;
  std::exception_ptr failure_;
  std::jthread watcher_;
};

}  // namespace

std::unique_ptr<Source> make_sql_source(std::unique_ptr<Cursor> cursor, const QueryOptions& options) {
  return std::make_unique<SqlSource>(std::move(cursor), options);
}

}  // namespace filter
