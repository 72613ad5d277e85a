#include "libfilter/formats/rec/pipe_sink.hpp"

#include <algorithm>
#include <atomic>

#include "libfilter/stream/demand_line.hpp"
#include "libfilter/stream/frame.hpp"
#include "libfilter/stream/lane.hpp"

namespace filter {
namespace {

class PipeSink final : public Sink {
 public:
  // The window must feed every core, whichever stage is the slowest, and stay within a streaming tool's
  // memory.
  PipeSink(Descriptor pipe, size_t threads)
      : pipe_(std::move(pipe)),
        lane_(pipe_.get(), std::min<size_t>(2 * threads + 2, 32)),
        demands_(pipe_.get()) {
    widen_pipe(pipe_.get());
    send(stream_first_line);
  }

  void write(Batch& batch, Turn& turn) override {
    // A few records are quicker to copy while they are in this core's cache, and that frees their buffers.
    if (lane_.is_open() && batch.rows.size() < batch.row_count / 16) {
      Batch few = compact(batch).batch;
      few.baggage = std::move(batch.baggage);
      batch = std::move(few);
    }
    std::optional<OutgoingFrame> copy;
    if (!batch.is_vacant() && !closed_ && !lane_.is_open()) copy = make_batch_frame(batch);
    turn.wait();
    if (!batch.baggage.empty()) send(make_baggage_frame(batch.baggage));
    if (!batch.is_vacant() && !closed_) {
      const std::optional<OutgoingFrame> lent = lane_.lend(batch);
      send(lent ? *lent : copy ? *copy : make_batch_frame(batch));
    }
    if (closed_) turn.satisfied();
  }

  void commit() override { send(make_frame(FrameType::end)); }

  void abort(const Error& why) override {
    const OutgoingFrame frame =
        make_frame(FrameType::error, why.kind == ErrorClass::upstream ? why.what() : why.describe());
    write_last_words(pipe_.get(), frame.head);
  }

  int watched_pipe() const override { return pipe_.get(); }
  int demand_socket() const override { return demands_.descriptor(); }
  std::optional<Demand> receive_demand() override { return demands_.receive(); }

 private:
  void send(std::string_view bytes) {
    closed_ = closed_ || !write_all(pipe_.get(), bytes, "the record stream");
  }

  void send(const OutgoingFrame& frame) {
    send(frame.head);
    send(frame.data);
  }

  Descriptor pipe_;
  LaneWriter lane_;
  DemandListener demands_;
  std::atomic<bool> closed_ = false;
};

}  // namespace

std::unique_ptr<Sink> make_pipe_sink(Descriptor pipe, size_t threads) {
  return std::make_unique<PipeSink>(std::move(pipe), threads);
}

}  // namespace filter
