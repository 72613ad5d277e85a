#include "libfilter/stages/map.hpp"

#include "libfilter/expr/across_records.hpp"
#include "libfilter/stages/assign.hpp"
#include "libfilter/stages/window.hpp"

namespace filter {

Stages make_map(const std::vector<std::string>& assignments, const std::vector<Field>& keys) {
  Stages stages;
  size_t serial = 0;
  for (const std::string& text : assignments) {
    Assignment assignment = parse_assignment(text);
    std::vector<Assignment> calls = hoist_calls(
        assignment.value, [](const AcrossRecords& function) { return !function.is_aggregate; }, serial);
    for (Assignment& call : calls) stages.append(make_window(std::move(call), keys));
    stages.append(make_assign(std::move(assignment)));
    if (!calls.empty()) stages.append(make_drop_hidden());
  }
  if (!keys.empty() && serial == 0)
    fail_usage("-k partitions windows and aggregates, such as cumsum(x) or sum(x), and there is none here");
  return stages;
}

}  // namespace filter
