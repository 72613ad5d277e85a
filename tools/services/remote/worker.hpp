#pragma once

#include "libfilter/ops/budget.hpp"
#include "tools/services/remote/queue_options.hpp"

namespace filter::remote {

// Runs the pipeline on the chunks of a queue, `jobs` at a time, until a signal comes. The first lets the
// chunks in hand be finished; a second gives them back. Once it has found the queue, it waits out any outage.
void serve(const QueueOptions& options, const std::string& pipeline, size_t jobs, Budget budget);

}  // namespace filter::remote
