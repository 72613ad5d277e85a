#pragma once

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
};

// The tool's own options, then those that every tool has.
std::vector<Option> all_options(const Tool& tool);

std::string help_text(const Tool& tool);

// Makes the stages, with their names and their allowance of bad records.
Stages make_stages(const Tool& tool, const Arguments& arguments);

// The main() of every tool.
int run_tool(const Tool& tool, int argc, char** argv);

inline std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace filter
