#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libfilter/driver/stage.hpp"

namespace filter {

// Keeps the records for which a condition is true.
Stages make_where(std::string_view condition);

// Rejects, as invalid, the records for which one of the rules is not true.
Stages make_validate(const std::vector<std::string>& rules);

}  // namespace filter
