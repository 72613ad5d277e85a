#pragma once

#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/ops/budget.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// Sets fields from left to right. Each text is NAME = EXPRESSION; `keys` partition windows and
// aggregates.
Stages make_map(const std::vector<std::string>& texts, const std::vector<Field>& keys, Budget budget);

}  // namespace filter
