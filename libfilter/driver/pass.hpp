#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <vector>

#include "libfilter/driver/run.hpp"
#include "libfilter/driver/turnstiles.hpp"

namespace filter {

// The one loop: it empties a source through some filters into a sink. Each task of the source gets a ticket,
// and one thread carries it all the way, so that its bytes stay in that core's cache.
//
// If a ticket fails, the earlier ones still reach the sink and the later ones never do. The error is thus
// the first in record order, whatever the threads did.
class Pass {
 public:
  // Called in the sink's turn with each batch that has baggage, before the sink sees it.
  using Customs = std::function<void(Batch&)>;

  Pass(Source& source, std::span<const std::unique_ptr<Filter>> filters, Sink& sink, Customs customs,
       const RunOptions& options);

  // Returns how many of the stages after the source are done with: 0, unless one was satisfied.
  size_t run();

  // Ends the pass as if the sink were satisfied. Called from another thread; returns whether it could.
  bool abandon();

  // Ends the pass with this error. Called from another thread.
  void fail(Error error) { stop_after(-1, 0, std::move(error)); }

  // Of the source. Called from another thread.
  Progress progress() const;
  bool is_live() const { return live_; }

 private:
  using Ticket = Turnstiles::Ticket;
  class StageTurn;

  // Positions count from the source, 0, to the sink.
  size_t sink_position() const { return filters_.size() + 1; }
  Stage& stage_at(size_t position) const;

  void work();
  void hire();
  void call(size_t position, Batch& batch, Ticket ticket, bool last, const Source::Task& task);
  void forward(size_t position, Batch& batch, Ticket ticket, bool last);
  void enter_filter(size_t position, Batch& batch, Turn& turn) const;
  void enter_sink(Batch& batch, Ticket ticket, Turn& turn);
  size_t seat_before(size_t position) const;
  std::optional<Error> sort_out_rejects(Stage& stage, Batch& batch);
  bool satisfy(size_t position, Ticket ticket);
  void stop_after(Ticket ticket, size_t position, std::optional<Error> error);

  Source& source_;
  std::span<const std::unique_ptr<Filter>> filters_;
  Sink& sink_;
  Customs customs_;
  const RunOptions& options_;
  Turnstiles turnstiles_;
  std::atomic<uint64_t> records_ = 0;
  std::atomic<bool> live_ = false;

  std::mutex source_mutex_;  // guards the four below
  Ticket next_ticket_ = 0;
  bool exhausted_ = false;
  size_t vacancies_ = 0;
  std::vector<std::thread> helpers_;

  std::mutex outcome_mutex_;  // guards the three below
  Ticket last_ticket_ = INT64_MAX;
  size_t satisfied_ = 0;
  std::optional<Error> error_;
};

}  // namespace filter
