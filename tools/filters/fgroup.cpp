#include <algorithm>

#include "libfilter/cli/budget_option.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/group.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  std::vector<std::string> assignments = arguments.operands();
  const std::vector<Field> keys = arguments.fields("keys");
  if (assignments.empty())
    assignments = {std::ranges::count(keys, "count", &Field::name) > 0 ? "count_2 = count()"
                                                                       : "count = count()"};
  return make_group(keys, assignments, read_budget(arguments));
}

}  // namespace

Tool fgroup_tool() {
  return {"fgroup",
          Role::filter,
          "one record for each key, in order of first appearance",
          "['NAME = AGGREGATE']...",
          "csvsrc orders.csv | fgroup -k country\n"
          "csvsrc orders.csv | fgroup -k city 'total = sum(price * qty)' 'n = count()'\n"
          "# count count_distinct sum mean min max median quantile stddev first last list",
          {{"keys", 'k', "KEYS", "default: all the records are one group"}, memory_option},
          make};
}

}  // namespace filter
