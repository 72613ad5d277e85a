#pragma once

#include <memory>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/ops/budget.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// The first record of each key, in input order. With no keys, the whole record is the key.
std::unique_ptr<Filter> make_unique_records(std::vector<Field> keys, Budget budget);

}  // namespace filter
