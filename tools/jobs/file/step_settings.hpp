#pragma once

#include "tools/jobs/file/setting.hpp"
#include "tools/jobs/job.hpp"

namespace filter {

// Stands for the value of any variable, while a job is checked.
std::optional<std::string> placeholder(const std::string& name);

// Reads how a step's command is run: its chunk, placement, skip, retry, partition and launcher. `step` has
// its kind and command already.
void read_step_settings(const Setting& table, Step& step);

}  // namespace filter
