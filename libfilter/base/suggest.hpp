#pragma once

#include <span>
#include <string>
#include <string_view>

namespace filter {

// The end of a message about a name that is not among `known`: "; did you mean X?", or else a short list
// of what there is.
std::string suggest(std::string_view name, std::span<const std::string> known);

}  // namespace filter
