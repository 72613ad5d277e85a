#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "libfilter/stages/chunk.hpp"

namespace filter {

// Chunks that are under way side by side, and the baggage between them. They leave in the order that they
// came in. One thread at a time uses it.
class ChunkWindow {
 public:
  // What leaves, in the order of its members.
  struct Result {
    std::string messages;
    Baggage baggage;              // as it was pushed
    std::vector<Reject> skipped;  // by the pipeline
    std::vector<Batch> batches;
    std::optional<Error> failure;
  };

  // It runs up to `jobs` chunks at once, and is full at `width`.
  ChunkWindow(ChunkRunner& runner, ChunkTerms terms, size_t jobs, size_t width)
      : runner_(runner), terms_(std::move(terms)), jobs_(jobs), width_(width) {}
  ~ChunkWindow();

  void push(Chunk chunk);
  void push(Baggage baggage);

  bool is_empty() const { return slots_.empty(); }
  bool is_full() const { return chunks_ >= width_ || slots_.size() >= 8 * width_; }

  // The oldest, if it is done within `patience`. The window must not be empty.
  std::optional<Result> pop(std::chrono::milliseconds patience);

 private:
  struct Slot {
    bool is_chunk;
    Chunk chunk;
    std::optional<Result> result;
  };

  void work();
  Result run(Chunk chunk) const;

  ChunkRunner& runner_;
  ChunkTerms terms_;
  size_t jobs_;
  size_t width_;
  size_t chunks_ = 0;
  std::deque<Slot> slots_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;  // guards the two below, and the results in the slots
  std::deque<Slot*> unstarted_;
  bool closing_ = false;
  std::condition_variable wanted_;
  std::condition_variable done_;
};

}  // namespace filter
