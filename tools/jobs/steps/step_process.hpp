#pragma once

#include "libfilter/io/descriptor.hpp"
#include "tools/jobs/flow/runner.hpp"

namespace filter {

// Runs a task under a frun of its own, behind the task's launcher if it has one. Nothing that it starts is
// left when this returns or throws, or soon after this process is killed. Of several standings that have
// come, only the latest is reported.
TaskResult run_in_step_process(const Task& task, const Alarm& stop,
                               const std::function<void(const Standing&)>& report);

// The environment, with those of `where` on top.
Variables variables_of(const Surroundings& where);

}  // namespace filter
