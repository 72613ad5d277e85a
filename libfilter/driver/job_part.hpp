#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libfilter/driver/run.hpp"
#include "libfilter/driver/supervisor.hpp"

namespace filter {

// One process's part in a step of a job: it finds where the sinks stand, and fits the stages to go on from
// there. It must outlive the run.
//
// The source starts at the oldest mark of the step. Each tool starts at the oldest mark among the sinks that
// it feeds, with its state from that mark, and a gate before it drops what comes earlier.
class JobPart {
 public:
  // `routes` has one for each seat.
  JobPart(Stages& stages, Terms terms, std::vector<std::string> routes, Supervisor& supervisor)
      : stages_(stages), terms_(std::move(terms)), routes_(std::move(routes)), supervisor_(supervisor) {}

  Readiness recover();

  // Returns false if every sink that this process feeds is done already.
  bool follow(const Plan& plan, RunOptions& options);

 private:
  LineEnd recover_sink();
  void fit_filters(const Plan& plan);
  void fit_sink(const Plan& plan, RunOptions& options);
  std::optional<Mark> start_of(size_t seat, const Plan& plan) const;
  void note_mark(const Mark& mark);
  Mark last_mark() const;

  Stages& stages_;
  Terms terms_;
  std::vector<std::string> routes_;
  Supervisor& supervisor_;
  Mark latest_;  // to come into this process
};

}  // namespace filter
