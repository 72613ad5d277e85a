#pragma once

// What passes between a process and whoever started it. process/control_*.hpp carry it over a socket.

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "libfilter/record/batch.hpp"
#include "libfilter/stream/mark.hpp"

namespace filter {

// What holds for every process of a pipeline.
struct Terms {
  std::string visit;   // empty outside a job
  uint64_t chunk = 0;  // 0 for the default
  std::set<ErrorClass> skippable;
  bool trace = false;
  bool stats = false;
};

// Where marks end: at a sink, or before a program that would not understand them.
struct LineEnd {
  std::string route;
  std::optional<Receipt> receipt;  // none if it keeps no marks
  std::optional<Mark> mark;

  bool is_done() const { return mark && mark->last; }
  // Whether the tool at `other` feeds it, or is it.
  bool follows(std::string_view other) const {
    return route.starts_with(other) &&
           (route.size() == other.size() || route[other.size()] == '|' || route[other.size()] == '#');
  }
};

// In a job, a process says this and waits for its Plan before it reads a record.
struct Readiness {
  bool reads_records = false;
  bool writes_records = false;
  std::vector<LineEnd> ends;
};

struct Plan {
  bool begins_line = true;    // no marks come in, so it makes them
  bool ends_line = true;      // none go out
  std::vector<LineEnd> ends;  // of the whole step
};

// The work of one tool.
struct Tally {
  uint64_t in = 0;
  uint64_t out = 0;
  double busy = 0;     // seconds, added up over threads
  double waiting = 0;  // seconds, for input or for room in the pipe
};

// Any thread may call it.
class Supervisor {
 public:
  // Returns once the bad records are counted and safe, and throws if the step may skip no more.
  virtual void skipped(const std::string& route, std::span<const Reject> rejects) = 0;
  virtual void committed(const Mark& mark) = 0;
  // Says that these sinks, which had run ahead of the others, have records that have since been mended.
  // Returns whether they will be written afresh; the run must end either way.
  virtual bool will_redo(const std::vector<std::string>& /*routes*/) { return false; }
  // For an error that has been printed.
  virtual void failed(const Error& error) = 0;

 protected:
  ~Supervisor() = default;
};

// A filter that feeds pipelines of its own, whose sinks are part of the step.
class Fork {
 public:
  // Starts them, and returns where their marks end. `supervisor` outlives the filter.
  virtual std::vector<LineEnd> prepare(const Terms& terms, const std::string& route,
                                       Supervisor& supervisor) = 0;
  // `last_mark` is for when the filter finishes.
  virtual void begin(const std::vector<LineEnd>& ends, std::function<Mark()> last_mark) = 0;

 protected:
  ~Fork() = default;
};

}  // namespace filter
