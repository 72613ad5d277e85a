#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/expr/syntax.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// The names under which the windows of one tool save their state, and how often each has been given out.
using WindowNames = std::map<std::string, int>;

// Sets a field to one call of a function that looks back over the records with the same key: row_number, lag,
// cumsum, rolling_mean or fill_down. `target` says what the call is part of.
std::unique_ptr<Filter> make_window(Assignment call, std::vector<Field> keys, WindowNames& names,
                                    std::string_view target);

}  // namespace filter
