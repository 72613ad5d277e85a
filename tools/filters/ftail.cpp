#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/tail.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  arguments.operands(0, 0);
  return make_tail(arguments.number("count").value_or(10));
}

}  // namespace

Tool ftail_tool() {
  return {"ftail",
          Role::filter,
          "keep the last records",
          "",
          "csvsrc orders.csv | ftail -n 5\n"
          "jsonsrc log.jsonl | ffilter 'level == \"error\"' | ftail",
          {{"count", 'n', "N", "how many (default: 10)"}},
          make};
}

}  // namespace filter
