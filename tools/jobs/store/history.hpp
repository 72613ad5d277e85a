#pragma once

// Reads what has run. It writes nothing: an execution that has died is shown as failed, and stored so by
// whoever next changes its instance.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/jobs/repository.hpp"
#include "tools/jobs/store/outline.hpp"
#include "tools/jobs/store/session.hpp"

namespace filter::repo {

// Microseconds since 1970. The end of what is running is now; of what has died, its last sign of life.
struct Period {
  int64_t start = 0;
  int64_t end = 0;

  // A clock may be set back.
  int64_t length() const { return end > start ? end - start : 0; }
};

struct ExecutionRecord {
  int64_t id = 0;
  int64_t instance = 0;
  std::string job;
  Status status = Status::starting;
  std::string message;
  Period period;
  std::string file;
  Values parameters;
  Values identifying;
  std::vector<std::string> withheld;  // the parameters whose password was not stored
};

struct StepRecord {
  int64_t number = 0;  // from 1
  std::string name;
  Status status = Status::started;
  std::string exit_status;
  std::string message;
  Period period;
  Counts counts;
};

inline constexpr std::string_view death_message =
    "the run died: it was killed, or lost its host or repository";

// Both return the next thousand or so, oldest first.
std::vector<ExecutionRecord> executions_after(Session& session, int64_t id);
std::vector<StepRecord> steps_after(Session& session, const ExecutionRecord& execution, int64_t number);

std::vector<ExecutionRecord> executions_of(Session& session, int64_t instance);

// Without an id, the latest. Throws if there is none.
ExecutionRecord find_execution(Session& session, std::optional<int64_t> id);

Outline outline_of(Session& session, const ExecutionRecord& execution);

}  // namespace filter::repo
