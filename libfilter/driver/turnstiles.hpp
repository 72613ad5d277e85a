#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <set>

namespace filter {

// A row of turnstiles that tickets 0, 1, 2... each pass once. Thread-safe.
class Turnstiles {
 public:
  using Ticket = int64_t;

  explicit Turnstiles(size_t count) : stiles_(count) {}

  // Blocks until all earlier tickets have passed. Throws Cancelled if this one is cancelled.
  void wait(size_t stile, Ticket ticket);

  // Never blocks: a ticket that did not wait is counted when its turn comes. Passing again does nothing.
  void pass(size_t stile, Ticket ticket);

  void cancel_after(Ticket ticket);
  bool is_cancelled(Ticket ticket);

 private:
  struct Stile {
    Ticket next = 0;
    std::set<Ticket> early;
    std::condition_variable moved;
  };

  std::mutex mutex_;
  std::deque<Stile> stiles_;
  Ticket last_ = INT64_MAX;
};

}  // namespace filter
