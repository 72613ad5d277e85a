#pragma once

#include "libfilter/io/descriptor.hpp"
#include "tools/jobs/flow/runner.hpp"

namespace filter {

// How long a command has to end after SIGTERM.
inline constexpr std::chrono::seconds stop_grace{10};

// Runs a shell command or a decision, in this process's folder and environment. This process must lead its
// own session or group, all of which gets SIGTERM once `stop` is raised.
TaskResult run_tasklet(const Task& task, const Alarm& stop);

}  // namespace filter
