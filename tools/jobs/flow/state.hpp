#pragma once

// What the flow of a job stores, so that a run that ends at any moment can be carried on.
//
// A flow has a cursor, and a step has its latest visit. Each time that a flow comes to a step is a *turn*. A
// visit that completed in the present turn is not made again, and one that did not complete is resumed,
// whatever the turn. What lies inside a step belongs to one visit's id, so nothing ever needs deleting.

#include <string>
#include <vector>

#include "tools/jobs/job.hpp"
#include "tools/jobs/repository.hpp"

namespace filter {

struct Outcome {
  Status status = Status::completed;  // completed, failed or stopped
  std::string exit_status = "COMPLETED";
  Counts total;           // of the whole visit, with its restarts
  Values passed;          // on to later steps
  bool ends_job = false;  // no flow around it takes a transition

  // Not stored.
  std::string message;
  bool restarts_outside = false;  // at a step that failed in a flow around this one

  void set(Status ending) {
    status = ending;
    exit_status = name_of(ending);
  }
};

struct VisitState {
  enum class Phase : uint8_t {
    working,
    worked,     // only its file is left to put away
    completed,  // only its `after` is left to run
    closed,
  };

  std::string id;
  int64_t now = 0;
  std::string turn;
  Phase phase = Phase::working;
  Outcome outcome;
  std::string mirror;
  std::optional<std::vector<Values>> plan;  // of its partitions
  std::string stamp;                        // of a partition's file
};

struct FlowCursor {
  std::string owner;  // the visit that the flow is inside; empty for the job's own
  uint64_t moves = 0;
  std::string step;                 // empty past the end
  std::vector<std::string> behind;  // the steps on the way here, without loops
  std::vector<std::string> failed;  // and have not completed since; the latest last
  Outcome so_far;
  Outcome previous;  // of the step that has just ended
};

// Without the passwords in their values.
std::string encode(VisitState state);
std::string encode(FlowCursor cursor);

VisitState decode_visit(std::string_view bytes);
FlowCursor decode_cursor(std::string_view bytes);

Values without_passwords(Values values);

Counts& operator+=(Counts& counts, const Counts& more);
// Modulo 2^64, so that it can be added again.
Counts operator-(const Counts& counts, const Counts& less);

// Those of `newer` win.
void merge(Values& values, const Values& newer);

}  // namespace filter
