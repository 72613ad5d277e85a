#pragma once

#include "libfilter/io/descriptor.hpp"

namespace filter {

// From now on SIGINT, SIGTERM and SIGHUP (unless it is ignored) raise this alarm. Another one, a moment
// later, ends the process.
const Alarm& stop_on_signals();

}  // namespace filter
