#include "libfilter/stages/group.hpp"

#include <algorithm>

#include "libfilter/base/unicode.hpp"
#include "libfilter/expr/across_records.hpp"
#include "libfilter/stages/aggregator.hpp"
#include "libfilter/stages/assign.hpp"

namespace filter {
namespace {

void refuse_hidden(const Syntax& syntax) {
  if (syntax.kind == Syntax::Kind::field && is_hidden_field(syntax.name)) {
    syntax.refuse("an aggregate cannot be inside another; compute the inner one first, with fmap -k");
  }
  std::ranges::for_each(syntax.children, refuse_hidden);
}

// `names` are folded.
void refuse_ungrouped(const Syntax& syntax, const std::vector<std::string>& names) {
  if (syntax.kind == Syntax::Kind::member && std::ranges::count(names, folded(syntax.spelling())) > 0) return;
  if (syntax.kind == Syntax::Kind::field && !is_hidden_field(syntax.name) &&
      std::ranges::count(names, folded(syntax.name)) == 0) {
    syntax.refuse(fmt::format(
        "{0} has many values in a group; add it to -k, or take one, such as first({0}) or sum({0})",
        printable(syntax.spelling())));
  }
  for (const Syntax& child : syntax.children) refuse_ungrouped(child, names);
}

}  // namespace

Stages make_group(const std::vector<Field>& keys, const std::vector<std::string>& assignments,
                  Budget budget) {
  std::vector<std::string> names;
  names.reserve(keys.size());
  for (const Field& key : keys) names.push_back(folded(key.name()));

  std::vector<Assignment> calls;
  Stages afterwards;
  size_t serial = 0;
  for (const std::string& text : assignments) {
    Assignment assignment = parse_assignment(text);
    if (std::ranges::count(keys, assignment.name, &Field::name) > 0)
      fail_usage("{} is a key; give the aggregate another name", in_quotes(assignment.name));
    for (Assignment& call : hoist_calls(
             assignment.value, [](const AcrossRecords& function) { return function.is_aggregate; }, serial)) {
      refuse_hidden(call.value);
      calls.push_back(std::move(call));
    }
    afterwards.append(make_assign(assignment));
    refuse_ungrouped(assignment.value, names);
    names.push_back(folded(assignment.name));
  }
  Stages stages = make_aggregate(keys, calls, budget);
  stages.append(std::move(afterwards));
  stages.append(make_drop_hidden());
  return stages;
}

}  // namespace filter
