#pragma once

#include <string>
#include <string_view>

#include "libfilter/cli/tool.hpp"

namespace filter {

// The script that teaches bash, zsh or fish a tool's options and commands. Throws a usage error for any other
// shell.
std::string completions(const Tool& tool, std::string_view shell);

}  // namespace filter
