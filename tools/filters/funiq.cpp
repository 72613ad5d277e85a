#include "libfilter/cli/budget_option.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/unique.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  arguments.operands(0, 0);
  return make_unique_records(arguments.fields("keys"), read_budget(arguments));
}

}  // namespace

Tool funiq_tool() {
  return {"funiq",
          Role::filter,
          "keep the first record of each key; the input need not be sorted",
          "",
          "csvsrc orders.csv | funiq\n"
          "csvsrc orders.csv | fsort date:desc | funiq -k customer",
          {{"keys", 'k', "KEYS", "default: the whole record"}, memory_option},
          make};
}

}  // namespace filter
