#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/driver/supervisor.hpp"

namespace filter {

// Counts, times and traces the calls between the tools of a process. Any number of threads at once.
class Meter {
 public:
  // The tools before `active`, counted from 0, are pulled from, and those after it are pushed into.
  Meter(std::vector<std::string> tools, size_t active, bool trace)
      : tools_(std::move(tools)), active_(active), trace_(trace), tallies_(tools_.size()) {}

  enum class Doing : uint8_t {
    work,
    transfer,  // through a pipe or from a file: time off the processor counts as waiting
    nothing,   // but wait for its turn
  };

  // Charges this thread's time to a seat while it lives, except where an inner one does. `meter` may be null.
  class Charge {
   public:
    Charge(Meter* meter, size_t seat, Doing doing);
    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
    ~Charge();

   private:
    void settle();

    Meter* meter_;
    size_t seat_;
    Doing doing_;
    Charge* outer_ = nullptr;
  };

  // Records go from one seat to the next. Seat 0 is a pipe.
  void moved(size_t from, size_t to, size_t records);
  void committed(size_t seat) const;

  size_t seats() const { return tools_.size(); }
  const std::vector<Tally>& tallies() const { return tallies_; }

 private:
  std::vector<std::string> tools_;
  size_t active_;
  bool trace_;
  std::mutex mutex_;
  std::vector<Tally> tallies_;
};

}  // namespace filter
