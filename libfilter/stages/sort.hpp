#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/ops/budget.hpp"

namespace filter {

// A stable sort. Each key is a field, followed by any of :desc, :asc and :text.
std::unique_ptr<Filter> make_sort(const std::vector<std::string>& keys, Budget budget);

}  // namespace filter
