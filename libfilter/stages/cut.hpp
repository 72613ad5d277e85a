#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"

namespace filter {

enum class CutMode : uint8_t { select, exclude, rename };

// An item is a name, a pattern with * or ?, or NEW=OLD.
std::unique_ptr<Filter> make_cut(const std::vector<std::string>& items, CutMode mode = CutMode::select);

}  // namespace filter
