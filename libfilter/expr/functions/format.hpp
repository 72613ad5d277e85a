#pragma once

#include "libfilter/expr/function.hpp"

namespace filter {

// format(pattern, values...), with the placeholders of Python.
Value format_values(const RowArguments& given);

// Refuses a constant pattern that is malformed.
void check_format(Node& node, Arena& constants);

}  // namespace filter
