#pragma once

#include <optional>
#include <string_view>

#include "libfilter/driver/stage.hpp"

namespace filter {

// Draws over the present line of standard error, or clears it.
void draw_progress(std::string_view tool, std::optional<Progress> progress);

}  // namespace filter
