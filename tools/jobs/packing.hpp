#pragma once

// What is both stored and sent between a step and frun.

#include "libfilter/process/packing.hpp"
#include "tools/jobs/pipeline_run.hpp"

namespace filter {

auto members(Like<Counts> auto& it) { return std::tie(it.read, it.written, it.skipped, it.commits); }

}  // namespace filter
