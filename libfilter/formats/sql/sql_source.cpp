#include "libfilter/formats/sql/sql_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "libfilter/formats/rec/spool.hpp"
#include "libfilter/formats/sql/syntax.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/record/field.hpp"
#include "libfilter/record/reading.hpp"
#include "libfilter/record/row_table.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

// The rows of a query, as batches. Their place is the table's name, or "query", and the row's number.
class QueryReader {
 public:
  QueryReader(Cursor& cursor, const QueryOptions& options)
      : cursor_(cursor), parameters_(options.parameters) {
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
      query_ = without_terminator(query);
      cursor.prepare(fmt::format("SELECT * FROM ({}) AS keyed ORDER BY {}", query_, *key_ + 1));
    }
  }

  bool has_key() const { return key_.has_value(); }

  // With the row's number, so that places go on from there. Any thread may ask.
  std::string key_of(const Batch& batch, uint32_t row) const {
    const uint64_t number = batch.origin.place(row).line;
    Arena arena;
    WireWriter wire;
    wire.put(number);
    wire.put(number >= first_blob_ ? Storage::blob : number >= first_text_ ? Storage::text : Storage::number);
    wire.put_text(names_[key_.value()]);
    wire.put_text(text_of(batch.columns[key_.value()].cells.value(row, arena), arena));
    return wire.bytes();
  }

  void resume_after(std::string_view saved) {
    WireReader wire(saved);
    count_ = wire.get<uint64_t>();
    const Storage storage = wire.get_choice(Storage::blob);
    if (const std::string_view name = wire.get_text(); !key_ || name != names_[*key_]) {
      fail(ErrorClass::system,
           "--key has changed since the last commit; give {} again, or start afresh with fjob abandon",
           in_quotes(name));
    }
    last_key_ = wire.get_text();
    resumed_ = {storage, last_key_};
    // By position, as the query's own names may repeat.
    std::vector<std::string> columns;
    columns.reserve(names_.size());
    for (size_t i = 0; i < names_.size(); ++i) columns.push_back(fmt::format("c{}", i));
    // The saved key itself and nulls are asked for too, so that a restart does not hide what check_key()
    // refuses.
    cursor_.prepare(
        fmt::format("WITH sluice_keyed ({0}) AS ({1}) SELECT * FROM sluice_keyed WHERE {2} >= ${3} OR {2} IS "
                    "NULL ORDER BY {2}",
                    fmt::join(columns, ", "), query_, columns[*key_], parameters_.size() + 1));
  }

  bool has_ended() const { return ended_; }

  Batch read() {
    std::vector<Value> row(names_.size());
    RowTable table(names_);
    std::vector<Reject> rejects;
    Arena arena;
    if (!std::exchange(started_, true)) cursor_.start(parameters_, resumed_);
    while (!table.is_full() && rejects.size() < 1000) {
      arena.clear();
      ended_ = !cursor_.fetch(row, arena);
      if (ended_) break;
      if (key_ && resumed_ && text_of(row[*key_], arena) == std::exchange(resumed_, {})->text) continue;
      ++count_;
      if (key_) check_key(row[*key_], arena);
      const auto fault = std::ranges::find(row, Kind::fault, &Value::kind);
      if (fault == row.end()) {
        table.add(row, count_);
      } else {
        rejects.push_back(reject(row, fault - row.begin(), table.rows(), arena));
      }
    }
    Batch batch = table.rows() == 0 ? header() : table.finish();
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
    if (const Storage storage = cursor_.storage_of(*key_); storage != Storage::number) {
      std::atomic<uint64_t>& first = storage == Storage::text ? first_text_ : first_blob_;
      if (first > count_) first = count_;
    }
  }

  Reject reject(std::span<const Value> row, size_t culprit, uint32_t rows_before, Arena& arena) const {
    JsonBuilder record(true, arena);
    for (size_t i = 0; i < row.size(); ++i)
      record.add(names_[i], row[i].is(Kind::fault) ? Value::null() : row[i]);
    return {Error(ErrorClass::parse, fmt::format("{} {}", printable(names_[culprit]), row[culprit].reason()),
                  {origin_, count_}),
            std::string(record.finish().chars()), rows_before};
  }

  Cursor& cursor_;
  std::vector<std::string> parameters_;
  std::string query_;  // if there is a key
  std::string origin_;
  std::vector<std::string> names_;
  std::optional<size_t> key_;
  std::string last_key_;
  std::optional<SavedKey> resumed_;  // until the first row has come
  // The numbers of the rows where the keys begin to be of these kinds.
  std::atomic<uint64_t> first_text_ = UINT64_MAX;
  std::atomic<uint64_t> first_blob_ = UINT64_MAX;
  uint64_t count_ = 0;
  bool started_ = false;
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

  Resume resumes() const override { return reader_.has_key() ? Resume::by_key : Resume::never; }
  std::string key_of(const Batch& batch, uint32_t row) const override { return reader_.key_of(batch, row); }
  void resume_after(std::string_view key) override { reader_.resume_after(key); }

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
