#pragma once

#include <span>
#include <string>

#include "tools/jobs/store/history.hpp"

namespace filter {

// Becomes frun, with the execution's job file and parameters. `assignments` (NAME=VALUE) replace stored
// values. Throws Refusal if the result would be another instance.
[[noreturn]] void restart(const std::string& repository, const repo::ExecutionRecord& execution,
                          std::span<const std::string> assignments);

}  // namespace filter
