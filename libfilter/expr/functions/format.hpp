#pragma once

#include "libfilter/expr/function.hpp"

namespace filter {

// format(pattern, values...), with the placeholders of the fmt library.
Value format_values(const Arguments& given);

}  // namespace filter
