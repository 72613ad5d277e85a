#pragma once

// The files of a step that is partitioned by file. Relative paths are in the job's folder.

#include <string>
#include <vector>

#include "tools/jobs/flow/runner.hpp"

namespace filter {

// As in Runner.
std::vector<std::string> list_inbox(const Partitioning& partitioning, const Surroundings& where);
std::string stamp_of(const std::string& file, const Surroundings& where);

// If its name is taken there, a.csv becomes a.2.csv, and so on.
void move_to_done(const std::string& file, const std::string& stamp, const std::string& done,
                  const Surroundings& where);

}  // namespace filter
