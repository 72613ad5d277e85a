#include "libfilter/stages/chunked.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <ctime>

#include "libfilter/driver/skips.hpp"
#include "libfilter/stages/chunk_window.hpp"

namespace filter {
namespace {

using namespace std::chrono_literals;

// Enough to make starting the pipeline a small part of the work.
constexpr uint64_t default_records = 10'000;

// How soon a wait for a chunk notices that the run is over, or that a live input has gone on.
constexpr auto glance = 10ms;

class Chunked final : public Filter {
 public:
  Chunked(std::unique_ptr<ChunkRunner> runner, Chunking chunking)
      : runner_(std::move(runner)),
        chunking_(chunking),
        most_records_(chunking.records.value_or(default_records)),
        most_bytes_(chunking.records ? most_chunk_bytes / 4 : chunking.bytes) {}

  bool handles_baggage() const override { return true; }

  void start() override {
    const char* const now = std::getenv("SLUICE_NOW");
    ChunkTerms terms = {.now = now != nullptr && *now != '\0' ? now
                                                              : fmt::format("{}000000", std::time(nullptr))};
    for (auto kind = ErrorClass::parse; skips && kind <= ErrorClass::command;
         kind = static_cast<ErrorClass>(static_cast<int>(kind) + 1)) {
      if (skips->covers(kind)) terms.skippable.insert(kind);
    }
    runner_->start();
    window_.emplace(*runner_, std::move(terms), chunking_.jobs, chunking_.width);
  }

  void process(Batch& batch, Turn& turn) override {
    ++arrived_;
    turn.wait();
    --arrived_;
    // Bad records go ahead of the open chunk, which keeps them between the same two marks.
    Baggage baggage = std::exchange(batch.baggage, {});
    if (baggage.mark && (records_ > 0 || baggage.mark->last)) end_chunk(turn);
    if (!baggage.empty()) {
      make_room(turn);
      window_->push(std::move(baggage));
    }
    if (!batch.is_vacant()) {
      paused_ = batch.live;
      take(batch, turn);
    }
    batch = {};
    while (!window_->is_empty() && pass_on(turn, 0ms)) continue;
    if (paused_) flush(turn);
  }

  std::unique_ptr<Source> finish() override {
    if (!open_.batches.empty()) window_->push(std::exchange(open_, {}));
    return std::make_unique<Rest>(*this);
  }

 private:
  class Rest final : public Source {
   public:
    explicit Rest(Chunked& filter) : filter_(filter) {}

    Task next() override {
      while (ready_.empty()) {
        if (interrupted_) throw Cancelled();
        if (filter_.failure_) throw Error(*filter_.failure_);
        if (filter_.window_->is_empty()) return {};
        if (auto result = filter_.window_->pop(glance)) ready_ = filter_.unpack(std::move(*result));
      }
      Task task = [next = std::move(ready_.front())](Batch& batch, Turn& /*turn*/) mutable {
        batch = std::move(next);
      };
      ready_.pop_front();
      return task;
    }
    void interrupt() override { interrupted_ = true; }

   private:
    Chunked& filter_;
    std::deque<Batch> ready_;
    std::atomic<bool> interrupted_ = false;
  };

  void take(const Batch& batch, Turn& turn) {
    // Until records come, the names of the fields are all that there is to run.
    if (batch.rows.empty() && !has_records_) open_.batches = {compact(batch).batch};
    for (std::span<const uint32_t> rows = batch.rows; !rows.empty();) {
      if (!std::exchange(has_records_, true)) open_ = {};
      const size_t count = std::min<uint64_t>(rows.size(), most_records_ - records_);
      Compacted part = gather(batch, rows.first(count));
      part.batch.live = false;
      open_.batches.push_back(std::move(part.batch));
      rows = rows.subspan(count);
      records_ += count;
      bytes_ += std::max(part.size, least_batch_bytes);
      if (records_ == most_records_ || bytes_ >= most_bytes_) end_chunk(turn);
    }
  }

  void end_chunk(Turn& turn) {
    if (open_.batches.empty()) return;
    make_room(turn);
    window_->push(std::exchange(open_, {}));
    records_ = bytes_ = 0;
  }

  void make_room(Turn& turn) {
    while (window_->is_full()) pass_on(turn, glance);
  }

  // Nothing may wait for input that is not coming. If it has come, this is left to the next call, so that a
  // backlog is worked off in whole chunks and on every core.
  void flush(Turn& turn) {
    if (records_ > 0 && arrived_ == 0) std::this_thread::sleep_for(1ms);
    if (records_ > 0 && arrived_ == 0) end_chunk(turn);
    while (!window_->is_empty() && arrived_ == 0) pass_on(turn, glance);
    if (arrived_ > 0 || !unflushed_) return;
    unflushed_->live = true;
    Batch pause = *std::exchange(unflushed_, {});
    turn.emit(pause);
  }

  // Returns whether the oldest in the window was done.
  bool pass_on(Turn& turn, std::chrono::milliseconds patience) {
    turn.wait();  // throws if the run is over
    std::optional<ChunkWindow::Result> result = window_->pop(patience);
    if (!result) return false;
    for (std::deque<Batch> batches = unpack(std::move(*result)); Batch & batch : batches) {
      if (!batch.is_vacant()) {
        batch.live = paused_ && &batch == &batches.back();
        unflushed_ = batch.live ? std::nullopt : std::optional(gather(batch, {}).batch);
      }
      turn.emit(batch);
    }
    if (failure_) throw Error(*failure_);
    return true;
  }

  std::deque<Batch> unpack(ChunkWindow::Result result) {
    write_last_words(STDERR_FILENO, result.messages);
    failure_ = std::move(result.failure);
    std::deque<Batch> batches;
    if (!result.baggage.empty()) batches.emplace_back().baggage = std::move(result.baggage);
    if (!result.skipped.empty()) {
      for (Reject& reject : result.skipped) {
        if (!skips || !skips->covers(reject.error.kind)) throw Error(reject.error);
        reject.skips = skips->is_own() ? skips.get() : nullptr;
      }
      batches.emplace_back().baggage.skipped = std::move(result.skipped);
    }
    std::ranges::move(result.batches, std::back_inserter(batches));
    return batches;
  }

  std::unique_ptr<ChunkRunner> runner_;
  Chunking chunking_;
  uint64_t most_records_;
  size_t most_bytes_;
  std::optional<ChunkWindow> window_;
  std::atomic<size_t> arrived_ = 0;  // calls that are waiting for their turn

  Chunk open_;
  uint64_t records_ = 0;  // in it
  size_t bytes_ = 0;
  bool has_records_ = false;
  bool paused_ = false;
  // The fields of the last batch passed on, if later stages may be holding it back.
  std::optional<Batch> unflushed_;
  std::optional<Error> failure_;  // to throw once the batches before it are passed on
};

}  // namespace

std::unique_ptr<Filter> make_chunked(std::unique_ptr<ChunkRunner> runner, Chunking chunking) {
  return std::make_unique<Chunked>(std::move(runner), chunking);
}

}  // namespace filter
