#include "libfilter/stages/map.hpp"

#include <algorithm>

#include "libfilter/expr/across_records.hpp"
#include "libfilter/stages/assign.hpp"
#include "libfilter/stages/two_pass.hpp"
#include "libfilter/stages/window.hpp"

namespace filter {
namespace {

bool is_aggregate(const Assignment& call) { return find_across_records(call.value.name)->is_aggregate; }

bool uses_hidden_field(const Syntax& syntax) {
  return (syntax.kind == Syntax::Kind::field && is_hidden_field(syntax.name)) ||
         std::ranges::any_of(syntax.children, uses_hidden_field);
}

// Aggregates that follow each other share one pass, unless one needs the result of another call.
Stages make_calls(std::span<Assignment> calls, const std::vector<Field>& keys, Budget budget,
                  WindowNames& names, std::string_view target) {
  Stages stages;
  for (size_t next = 0; next < calls.size();) {
    Assignment& call = calls[next++];
    if (!is_aggregate(call)) {
      stages.append(call.value.name == "rank" ? make_rank(std::move(call), keys, budget)
                                              : make_window(std::move(call), keys, names, target));
      continue;
    }
    std::vector<Assignment> together = {std::move(call)};
    while (next < calls.size() && is_aggregate(calls[next]) && !uses_hidden_field(calls[next].value))
      together.push_back(std::move(calls[next++]));
    stages.append(make_aggregate_fields(together, keys, budget));
  }
  return stages;
}

}  // namespace

Stages make_map(const std::vector<std::string>& texts, const std::vector<Field>& keys, Budget budget) {
  std::vector<Assignment> assignments;
  std::vector<std::vector<Assignment>> calls;
  calls.reserve(texts.size());
  size_t serial = 0;
  for (const std::string& text : texts) {
    calls.push_back(hoist_calls(
        assignments.emplace_back(parse_assignment(text)).value,
        [](const AcrossRecords& /*any*/) { return true; }, serial));
  }
  if (!keys.empty() && serial == 0)
    fail_usage("-k partitions windows and aggregates, such as cumsum(x) or sum(x), and there is none here");

  Stages stages;
  WindowNames names;
  for (size_t i = 0; i < assignments.size(); ++i) {
    stages.append(
        make_calls(calls[i], keys, budget.share(std::max<size_t>(serial, 1)), names, assignments[i].name));
    stages.append(make_assign(std::move(assignments[i])));
    if (!calls[i].empty()) stages.append(make_drop_hidden());
  }
  return stages;
}

}  // namespace filter
