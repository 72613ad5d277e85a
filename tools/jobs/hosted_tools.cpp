#include "tools/jobs/hosted_tools.hpp"

#include <algorithm>
#include <cstdlib>

namespace filter {

// Meson defines SLUICE_EACH_TOOL as SLUICE_ONE(name) for each tool that needs only libfilter.
#define SLUICE_ONE(name) Tool name##_tool();
SLUICE_EACH_TOOL
#undef SLUICE_ONE

const Tool* find_hosted_tool(const std::string& name) {
#define SLUICE_ONE(name) name##_tool(),
  static const std::vector<Tool> tools = {SLUICE_EACH_TOOL};
#undef SLUICE_ONE
  const auto found = std::ranges::find(tools, name, &Tool::name);
  return found == tools.end() || found->takes_bytes != nullptr ? nullptr : &*found;
}

// Each command follows the number of its words, as any separator could be one of them.
Command host_command(std::span<const Command> commands, size_t active) {
  Command words = {"frun", std::string(host_argument), std::to_string(active)};
  for (const Command& command : commands) {
    words.push_back(std::to_string(command.size()));
    words.insert(words.end(), command.begin(), command.end());
  }
  return words;
}

int host_stages(std::span<const std::string> words) {
  const auto number = [](const std::string& word) { return std::strtoul(word.c_str(), nullptr, 10); };
  std::vector<ToolCall> calls;
  size_t next = 1;
  while (next + 1 < words.size()) {
    const size_t size = number(words[next++]);
    const Tool* const tool = find_hosted_tool(words[next]);
    if (tool == nullptr || size == 0 || size > words.size() - next) break;
    const std::span<const std::string> rest = words.subspan(next + 1, size - 1);
    calls.push_back({tool, {rest.begin(), rest.end()}});
    next += size;
  }
  if (!calls.empty() && next == words.size()) return run_tools(calls, number(words[0]));
  print_message(fmt::format("frun: {} is for frun's own use", host_argument));
  return 2;
}

}  // namespace filter
