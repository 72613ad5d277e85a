#pragma once

#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/ops/budget.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// One record for each key, in order of first appearance. Each assignment is NAME = EXPRESSION, made of
// aggregates, keys and the names before it.
Stages make_group(const std::vector<Field>& keys, const std::vector<std::string>& assignments, Budget budget);

}  // namespace filter
