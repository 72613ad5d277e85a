#pragma once

#include <cstdint>
#include <memory>

#include "libfilter/driver/stage.hpp"

namespace filter {

// Keeps the last `count` records.
std::unique_ptr<Filter> make_tail(uint64_t count);

}  // namespace filter
