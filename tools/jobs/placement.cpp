#include "tools/jobs/placement.hpp"

#include <algorithm>
#include <array>

#include "libfilter/base/unicode.hpp"
#include "tools/jobs/hosted_tools.hpp"

namespace filter {
namespace {

std::vector<bool> choose_active(std::span<const Tool* const> tools, const Placement& placement) {
  const auto is_filter = [](const Tool* tool) { return tool != nullptr && tool->role == Role::filter; };
  std::vector<bool> active(tools.size(), placement.pattern == Case::none && placement.active.empty());
  for (const size_t stage : placement.active) {
    if (stage == 0 || stage > tools.size())
      fail_usage("stage {} cannot be active, as the pipeline has stages 1 to {}", stage, tools.size());
    active[stage - 1] = true;
  }
  if (placement.pattern == Case::source) active.front() = true;
  if (placement.pattern == Case::sink) active.back() = true;
  if (placement.pattern != Case::first_filter && placement.pattern != Case::every_filter) return active;
  for (size_t i = 0; i < tools.size(); ++i) {
    active[i] = is_filter(tools[i]);
    if (active[i] && placement.pattern == Case::first_filter) break;
  }
  return active;
}

// Only records can be handed over by a call; a sink gives bytes, and a source takes them.
bool can_call(const Tool* first, const Tool* second) {
  return first != nullptr && second != nullptr && first->role != Role::sink && second->role != Role::source;
}

}  // namespace

Case parse_case(std::string_view name) {
  constexpr std::array<std::string_view, 4> names = {"i", "ii", "iii", "iv"};
  const auto* const found = std::ranges::find(names, folded(name));
  if (found == names.end()) fail_usage("the case is I, II, III or IV, not {}", in_quotes(name));
  return static_cast<Case>(found - names.begin() + 1);
}

std::string_view name_of(Mode mode) {
  constexpr std::array<std::string_view, 3> names = {"active", "pushed", "pulled"};
  return names[static_cast<size_t>(mode)];
}

std::vector<Seat> place_stages(const std::vector<Command>& commands, const Placement& placement) {
  std::vector<const Tool*> tools(commands.size());
  std::ranges::transform(commands, tools.begin(),
                         [](const Command& command) { return find_hosted_tool(command[0]); });
  const std::vector<bool> active = choose_active(tools, placement);

  std::vector<Seat> seats;
  size_t process = 0;
  // A run of stages that can call each other needs an active one: its first, if none was chosen.
  for (size_t first = 0, end = 1; first < tools.size(); first = end++) {
    while (end < tools.size() && can_call(tools[end - 1], tools[end])) ++end;
    size_t leader = first;
    while (leader < end && !active[leader]) ++leader;
    if (leader == end) leader = first;
    ++process;
    for (size_t i = first; i < end; ++i) {
      if (i > leader && active[i]) ++process;
      const Mode passive = i < leader ? Mode::pulled : Mode::pushed;
      seats.push_back({i == leader || active[i] ? Mode::active : passive, process});
    }
  }
  return seats;
}

}  // namespace filter
