#pragma once

#include <memory>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/expr/syntax.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// Sets a field to one call of a function that looks back over the records with the same key: row_number, lag,
// cumsum, rolling_mean or fill_down.
std::unique_ptr<Filter> make_window(Assignment call, std::vector<Field> keys);

}  // namespace filter
