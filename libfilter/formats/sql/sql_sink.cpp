#include "libfilter/formats/sql/sql_sink.hpp"

#include <algorithm>

#include "libfilter/driver/emit_all.hpp"
#include "libfilter/formats/rec/spool.hpp"

namespace filter {
namespace {

// Begins every transaction, and commits all but the last, which is the sink's to commit.
class TransactionSpooler final : public Filter {
 public:
  explicit TransactionSpooler(std::shared_ptr<Load> load) : load_(std::move(load)) {}

  void process(Batch& batch, Turn& turn) override {
    const uint64_t chunk = load_->options().chunk;
    if (chunk == UINT64_MAX) {
      hold(batch, turn);
    } else {
      turn.wait();
      const std::vector<uint32_t> all = std::move(batch.rows);
      std::span<const uint32_t> rest = all;
      do {
        const auto part = rest.first(std::min<uint64_t>(rest.size(), chunk - held_));
        rest = rest.subspan(part.size());
        batch.rows.assign(part.begin(), part.end());
        hold(batch, turn);
        if (held_ == chunk || (batch.live && held_ > 0)) commit_chunk(turn);
      } while (!rest.empty());
    }
    batch = {};
  }

  std::unique_ptr<Source> finish() override {
    load_->begin(fields_);
    return spool_.replay([](Batch& /*as it came*/) {});
  }

 private:
  void hold(Batch& batch, Turn& turn) {
    const Survey survey = load_->survey(batch);
    spool_.append(batch, turn);
    fields_.add(survey);
    held_ += batch.rows.size();
  }

  void commit_chunk(Turn& turn) {
    emit_all(*finish(), turn);
    load_->commit();
    held_ = 0;
  }

  std::shared_ptr<Load> load_;
  Spool spool_;
  Survey fields_;
  uint64_t held_ = 0;
};

class SqlSink final : public Sink {
 public:
  explicit SqlSink(std::shared_ptr<Load> load) : load_(std::move(load)) {}

  void write(Batch& batch, Turn& turn) override { load_->write(batch, turn, skips != nullptr); }
  void commit() override { load_->commit(); }
  void abort(const Error& /*why*/) override { load_->roll_back(); }

 private:
  std::shared_ptr<Load> load_;
};

}  // namespace

Stages make_sql_sink(std::unique_ptr<Database> database, LoadOptions options) {
  if (options.mode == LoadOptions::Mode::replace) options.chunk = UINT64_MAX;
  const auto load = std::make_shared<Load>(std::move(database), std::move(options));
  Stages stages = std::make_unique<TransactionSpooler>(load);
  stages.append(std::make_unique<SqlSink>(load));
  return stages;
}

}  // namespace filter
