#pragma once

#include <memory>

#include "libfilter/driver/stage.hpp"
#include "libfilter/ops/budget.hpp"

namespace filter {

// A record for each field: field, type, count, nulls, distinct, min, max, mean.
std::unique_ptr<Filter> make_stats(Budget budget);

}  // namespace filter
