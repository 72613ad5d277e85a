#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>

namespace filter {

// A row of turnstiles that tickets 0, 1, 2... each go through once, in numbered steps. Thread-safe.
class Turnstiles {
 public:
  using Ticket = int64_t;

  static constexpr size_t all_steps = SIZE_MAX;

  explicit Turnstiles(size_t count) : stiles_(count) {}

  // Blocks until all earlier tickets have taken that many steps. Throws Cancelled if this one is cancelled.
  void wait(size_t stile, Ticket ticket, size_t steps);

  // Notes that a ticket has taken that many. It never blocks, and the ticket need not have waited.
  void advance(size_t stile, Ticket ticket, size_t steps);

  void cancel_after(Ticket ticket);
  bool is_cancelled(Ticket ticket);

 private:
  struct Stile {
    Ticket next = 0;                 // the first that has not taken all its steps
    std::map<Ticket, size_t> steps;  // of that one and later ones
    std::condition_variable moved;

    bool admits(Ticket ticket, size_t wanted) const;
  };

  std::mutex mutex_;
  std::deque<Stile> stiles_;
  Ticket last_ = INT64_MAX;
};

}  // namespace filter
