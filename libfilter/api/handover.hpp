#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>

#include "libfilter/driver/stage.hpp"

namespace filter {

// Runs stages on threads of their own, and passes batches, one at a time, between them and the user's thread.
class Handover {
 public:
  // Makes a batch. The taker calls it, once.
  using Maker = std::function<Batch()>;

  // Closes, and waits for the run.
  ~Handover();

  // One of the stages may be this object's other end.
  void start(Stages stages, size_t threads);

  // Waits for room. Returns false once closed.
  bool put(Maker maker);
  // Nothing once it is closed and empty. The end of the run closes it.
  Maker take();
  void close();

  // Waits for the run, and throws its Error.
  void finish() const;

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  Maker slot_;
  bool closed_ = false;
  std::shared_future<void> run_;
};

}  // namespace filter
