#include "libfilter/cli/tool.hpp"

#include <algorithm>

#include "libfilter/base/unicode.hpp"
#include "libfilter/driver/skips.hpp"

namespace filter {
namespace {

std::string label(const Option& option) {
  return fmt::format("{}--{}{}{}", option.letter == 0 ? "    " : fmt::format("-{}, ", option.letter),
                     option.name, option.value.empty() ? "" : " ", option.value);
}

}  // namespace

std::vector<Option> all_options(const Tool& tool) {
  const std::vector<Option> of_stages = {
      {"skip-limit", 0, "N", "pass over up to N bad records"},
      {"rejects", 0, "FILE", "save bad records there (alone: no limit)"},
  };
  const std::vector<Option> of_all = {
      {"threads", 0, "N", "default: SLUICE_THREADS, or the cores"},
      {"help", 'h', "", ""},
      {"version", 0, "", ""},
      {"completions", 0, "SHELL", ""},
  };
  return tool.command != nullptr ? tool.options + of_all : tool.options + of_stages + of_all;
}

std::string help_text(const Tool& tool) {
  std::string text = fmt::format("{}: {}\n\n", tool.name, tool.summary);
  for (const std::string& line : split(tool.examples, '\n')) text += fmt::format("  {}\n", line);
  text += fmt::format("\nUsage: {} [OPTION]...{}{}\n", tool.name, tool.operands.empty() ? "" : " ",
                      tool.operands);

  std::vector<Option> options = all_options(tool);
  std::erase_if(options, [](const Option& option) { return option.help.empty(); });
  size_t width = 0;
  for (const Option& option : options) width = std::max(width, label(option).size());
  for (const Option& option : options)
    text += fmt::format("  {:{}}  {}\n", label(option), width, option.help);
  return text + fmt::format("More in: man {}\n", tool.name);
}

Stages make_stages(const Tool& tool, const Arguments& arguments) {
  std::shared_ptr<Skips> skips;
  const std::string rejects = arguments.text("rejects").value_or("");
  if (arguments.has("skip-limit") || arguments.has("rejects")) {
    skips = std::make_shared<Skips>(std::string(tool.name),
                                    arguments.number("skip-limit").value_or(UINT64_MAX), rejects);
    if (arguments.has("rejects") && (rejects.empty() || rejects == "-"))
      fail_usage("--rejects takes a file; /dev/stderr shows them");
    skips->refuse_to_overwrite(arguments.operands());
    if (tool.role == Role::source) skips->refuse_to_overwrite(std::vector<std::string>{"/dev/stdin"});
  }
  Stages stages = tool.make(arguments);
  stages.for_each([&](Stage& stage) {
    stage.name = tool.name;
    stage.skips = skips;
  });
  return stages;
}

}  // namespace filter
