#pragma once

// The lane: neighbours in a pipeline share their buffers, so that frames on the pipe need only point.
//
// The reader listens on an abstract socket named after its pipe, and the writer tries that name. The socket
// carries nothing but the descriptors of buffers, each sent once, ahead of the first frame that needs it.
// Whatever goes wrong on the writer's side, the batch just travels inline.

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libfilter/io/buffer.hpp"
#include "libfilter/record/batch.hpp"
#include "libfilter/stream/frame.hpp"

namespace filter {

class LaneWriter {
 public:
  // At most `window` batches are on loan at once.
  LaneWriter(int pipe, size_t window);

  // Whether lend() is likely to succeed. Any thread may ask.
  bool is_open() const { return open_; }

  // Lends the batch's buffers and returns the frame to write, which must follow. Waits a little if the
  // window is full. One thread at a time.
  std::optional<OutgoingFrame> lend(const Batch& batch);

 private:
  bool connect();
  bool await_room();
  bool assign_slots(std::span<const BufferPtr> buffers, WireWriter& wire);

  std::string name_;
  size_t window_;
  Descriptor socket_;
  uint64_t token_ = 0;
  std::atomic<bool> open_;
  bool stalled_ = false;
  std::vector<std::weak_ptr<const void>> slots_;  // what the reader has mapped
  std::deque<std::vector<BufferPtr>> loans_;      // for each batch, those of its buffers that are our own
};

class LaneReader {
 public:
  explicit LaneReader(int pipe);

  // Finds the buffers of a lent batch. Each is given back when its last pointer goes. Frames must come in
  // order.
  void borrow(IncomingFrame& frame);

 private:
  std::vector<Descriptor> receive(uint64_t token);

  Descriptor listener_;
  Descriptor socket_;
  uint64_t token_ = 0;
  std::vector<BufferPtr> slots_;
};

}  // namespace filter
