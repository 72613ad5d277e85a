#include <algorithm>

#include "libfilter/base/bytes.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/head.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  for (const std::string& operand : arguments.operands()) {
    if (!operand.empty() && std::ranges::all_of(operand, is_digit)) fail_usage("write -n {}", operand);
  }
  arguments.operands(0, 0);
  return make_head(arguments.number("count").value_or(10), arguments.fields("keys"));
}

}  // namespace

Tool fhead_tool() {
  return {"fhead",
          Role::filter,
          "keep the first records, and stop the stages before it",
          "",
          "csvsrc huge.csv | fhead -n 5\n"
          "csvsrc orders.csv | fsort price:desc | fhead -n 3 -k country",
          {{"count", 'n', "N", "how many (default: 10)"}, {"keys", 'k', "KEYS", "so many of each key"}},
          make};
}

}  // namespace filter
