#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/driver/supervisor.hpp"

namespace filter {

// Stands before the sink of a process in a job. Where marks end, it counts what is written, has the skipped
// records made safe, and commits at each mark. Elsewhere it only adds the last mark to the stream.
class Committer final : public Sink {
 public:
  // `end` is null if marks go on to the next process.
  Committer(std::unique_ptr<Sink> sink, const LineEnd* end, std::function<Mark()> last_mark,
            Supervisor& supervisor);

  // In turn.
  void take(Reject reject);

  void start() override { sink_->start(); }
  void write(Batch& batch, Turn& turn) override;
  void commit() override;
  void abort(const Error& why) override { sink_->abort(why); }
  int watched_pipe() const override { return sink_->watched_pipe(); }

 private:
  void settle_rejects();
  void commit_at(Mark mark);

  std::unique_ptr<Sink> sink_;
  std::optional<LineEnd> end_;
  std::function<Mark()> last_mark_;
  Supervisor& supervisor_;
  Mark counts_;
  std::vector<Reject> rejects_;
  size_t rejects_size_ = 0;
};

}  // namespace filter
