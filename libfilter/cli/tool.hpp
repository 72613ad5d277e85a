#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/cli/arguments.hpp"
#include "libfilter/driver/stage.hpp"

namespace filter {

enum class Role : uint8_t { source, filter, sink };

// All that is particular to one executable.
struct Tool {
  std::string_view name;
  Role role;
  std::string_view summary;   // one line
  std::string_view operands;  // as in the usage line
  std::string_view examples;  // lines
  std::vector<Option> options;

  // Makes the tool's own stages. One that reads standard input by itself includes the source.
  Stages (*make)(const Arguments&);

  // Whether it takes standard input as bytes, and looks at them while it makes its stages. Such a tool has a
  // process of its own, and no marks reach it.
  bool (*takes_bytes)(const Arguments&) = nullptr;

  // For a program that is more than a stage. It returns the exit status, or nothing to go on with make().
  std::optional<int> (*command)(const Arguments&) = nullptr;
};

// The tool's own options, then those that every tool has.
std::vector<Option> all_options(const Tool& tool);

std::string help_text(const Tool& tool);

// Makes the stages, with their names and their allowance of bad records.
Stages make_stages(const Tool& tool, const Arguments& arguments);

// The main() of every tool.
int run_tool(const Tool& tool, int argc, char** argv);

struct ToolCall {
  const Tool* tool;
  std::vector<std::string> words;  // after its name
};

// The main() of a process that hosts neighbouring tools. The one at `active` is said to call the others.
int run_tools(std::span<const ToolCall> calls, size_t active);

// What both of these do first: signals, standard streams, scheduling and the allocator.
void prepare_process();

inline std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace filter
