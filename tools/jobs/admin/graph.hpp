#pragma once

#include <string>

#include "tools/jobs/job.hpp"

namespace filter {

// The job's flow in the language of Graphviz.
std::string graph_of(const Job& job);

}  // namespace filter
