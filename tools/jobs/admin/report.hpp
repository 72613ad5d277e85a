#pragma once

#include <string>

#include "tools/jobs/store/history.hpp"

namespace filter {

// One HTML page, without scripts or links.
std::string report_of(repo::Session& session, const repo::ExecutionRecord& execution);

}  // namespace filter
