#include "libfilter/cli/budget_option.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/stats.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  arguments.operands(0, 0);
  return make_stats(read_budget(arguments));
}

}  // namespace

Tool fstats_tool() {
  return {"fstats",
          Role::filter,
          "describe each field: type, count, nulls, distinct, min, max, mean",
          "",
          "csvsrc orders.csv | fstats\n"
          "jsonsrc reviews.jsonl | fstats | ffilter 'nulls > 0'",
          {memory_option},
          make};
}

}  // namespace filter
