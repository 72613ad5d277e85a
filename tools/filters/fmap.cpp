#include "libfilter/cli/budget_option.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/map.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  return make_map(arguments.operands(1, SIZE_MAX, "at least one 'NAME = EXPRESSION'"),
                  arguments.fields("keys"), read_budget(arguments));
}

}  // namespace

Tool fmap_tool() {
  return {"fmap",
          Role::filter,
          "set fields, from left to right; new ones go last",
          "'NAME = EXPRESSION'...",
          "csvsrc orders.csv | fmap 'total = price * qty' 'city = upper(city)'\n"
          "csvsrc orders.csv | fmap -k country 'share = price / sum(price)'\n"
          "man sluice-expressions",
          {{"keys", 'k', "KEYS", "windows and aggregates go by these fields"}, memory_option},
          make};
}

}  // namespace filter
