#pragma once

#include <memory>

#include "libfilter/io/descriptor.hpp"
#include "tools/jobs/flow/runner.hpp"

namespace filter {

// The real world. Every task gets `variables`, and is stopped once `stop` is raised.
std::unique_ptr<Runner> make_process_runner(Values variables, const Alarm& stop);

}  // namespace filter
