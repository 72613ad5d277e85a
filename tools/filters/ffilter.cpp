#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/where.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  return make_where(arguments.operands(1, 1, "a condition, in quotes")[0]);
}

}  // namespace

Tool ffilter_tool() {
  return {"ffilter",
          Role::filter,
          "keep the records for which a condition is true",
          "'CONDITION'",
          "csvsrc orders.csv | ffilter 'country in [\"DE\", \"FR\"] and price > 100'\n"
          "csvsrc orders.csv | since=2024-06-01 ffilter 'date >= $since'\n"
          "man sluice-expressions",
          {},
          make};
}

}  // namespace filter
