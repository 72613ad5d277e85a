#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"

namespace filter {

// Passes every record on, and into each of these pipelines too. It ends after they all have, and fails if one
// does. If it is destroyed before its end, they commit nothing.
std::unique_ptr<Filter> make_tee(const std::vector<std::string>& pipelines);

}  // namespace filter
