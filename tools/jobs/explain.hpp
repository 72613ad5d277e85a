#pragma once

#include <memory>

#include "libfilter/driver/stage.hpp"
#include "tools/jobs/pipeline_run.hpp"

namespace filter {

// Records of stage, tool, mode and process.
std::unique_ptr<Source> explain_pipeline(const PipelineRequest& request);

}  // namespace filter
