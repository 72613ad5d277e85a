#pragma once

#include <memory>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// The first `count` records, of each key if there are `keys`.
std::unique_ptr<Filter> make_head(uint64_t count, std::vector<Field> keys = {});

}  // namespace filter
