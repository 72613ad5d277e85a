#pragma once

// The tools that frun can run as passive stages, in a process of its own executable.

#include <span>
#include <string>

#include "libfilter/cli/tool.hpp"
#include "libfilter/process/pipeline_syntax.hpp"

namespace filter {

// Null for a foreign program, and for a tool that needs a network library or takes bytes.
const Tool* find_hosted_tool(const std::string& name);

// The first argument of such a process.
inline constexpr std::string_view host_argument = "--host-stages";

// Its whole command line. `active` is a position among the commands.
Command host_command(std::span<const Command> commands, size_t active);

// Its main(), given the words after `host_argument`.
int host_stages(std::span<const std::string> words);

}  // namespace filter
