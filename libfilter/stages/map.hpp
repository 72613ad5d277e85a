#pragma once

#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// Sets fields from left to right. Each assignment is NAME = EXPRESSION; `keys` partition windows and
// aggregates.
Stages make_map(const std::vector<std::string>& assignments, const std::vector<Field>& keys = {});

}  // namespace filter
