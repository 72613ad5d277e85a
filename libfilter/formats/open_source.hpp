#pragma once

#include <memory>
#include <string>

#include "libfilter/driver/stage.hpp"

namespace filter {

// Reads a file in the format that its extension names, in any case and before any .gz or .zst. CSV is the
// default.
std::unique_ptr<Source> open_source(const std::string& path);

}  // namespace filter
