#pragma once

// Runs one pipeline to its end, in this process's folder and environment and on its standard streams: alone,
// or as a visit to a step of a job.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "libfilter/base/error.hpp"
#include "libfilter/io/descriptor.hpp"
#include "libfilter/stream/mark.hpp"
#include "tools/jobs/placement.hpp"

namespace filter {

struct SkipPolicy {
  uint64_t limit = UINT64_MAX;
  std::set<ErrorClass> classes;
  std::string rejects;  // a path, or empty
};

struct Visit {
  std::string id;      // random, and the same only to resume; each partition has its own
  uint64_t chunk = 0;  // 0 for the default
  std::optional<SkipPolicy> skip;
  std::string mirror;  // from the latest Standing of this visit, or empty
};

struct Counts {
  uint64_t read = 0;
  uint64_t written = 0;
  uint64_t skipped = 0;
  uint64_t commits = 0;

  uint64_t filtered() const { return read > written + skipped ? read - written - skipped : 0; }
};

// What a visit has committed.
struct Standing {
  Counts resumed;                 // as the sinks had it when this run began
  Counts total;                   // from the start of the input
  std::string mirror;             // bytes to store: the marks of sinks that cannot keep their own
  std::vector<Receipt> receipts;  // for forget_mark(), once the step is recorded as completed or abandoned
};

struct PipelineRequest {
  std::string text;
  Placement placement;
  bool trace = false;
  bool stats = false;
  std::optional<Visit> visit;
};

struct PipelineOutcome {
  bool stopped = false;
  std::optional<Error> failure;  // with the class, stage and place of the first fault
  bool told = false;             // the stage that failed has printed the message itself
};

// Raising `stop` ends it: sinks keep their last mark and publish nothing. In a visit, `report` is called once
// before any record is read and then after each commit, on any thread but one at a time.
PipelineOutcome run_pipeline(const PipelineRequest& request, const Alarm& stop,
                             const std::function<void(const Standing&)>& report);

}  // namespace filter
