#pragma once

#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/expr/syntax.hpp"

namespace filter {

// Sets one field to the value of an expression that looks at one record only.
std::unique_ptr<Filter> make_assign(Assignment assignment);

// Drops the fields that hoist_calls() has named.
std::unique_ptr<Filter> make_drop_hidden();

}  // namespace filter
