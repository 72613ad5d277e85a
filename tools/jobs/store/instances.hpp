#pragma once

// The rules for instances: which may run, be abandoned, or be purged.

#include <cstdint>

#include "tools/jobs/store/history.hpp"

namespace filter::repo {

struct Admission {
  int64_t execution = 0;
  int64_t instance = 0;
  bool is_restart = false;
};

// As begin_execution(). The session then holds the new execution's lock.
Admission admit(Session& session, const Job& job, const Binding& binding, bool again);

// The rest throw Refusal if the execution is in no state for it.

void request_stop(Session& session, const ExecutionRecord& execution);

// It must have failed or stopped, and be the last of its instance.
void check_restartable(Session& session, const ExecutionRecord& execution);

// Also deletes the marks of its instance, and what its sinks have not published.
void abandon(Session& session, const ExecutionRecord& execution);

struct Purged {
  uint64_t instances = 0;
  uint64_t executions = 0;
  uint64_t kept = 0;  // instances that are old enough, but could still be restarted
};

// Deletes the instances that were completed or abandoned before `time`.
Purged purge(Session& session, int64_t time);

}  // namespace filter::repo
