#include "libfilter/cli/budget_option.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/sort.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  return make_sort(arguments.operands(1, SIZE_MAX, "at least one field to sort by"), read_budget(arguments));
}

}  // namespace

Tool fsort_tool() {
  return {"fsort",
          Role::filter,
          "sort stably: numbers by value, then dates, text, and nulls",
          "FIELD[:desc][:text]...",
          "csvsrc orders.csv | fsort country price:desc\n"
          "csvsrc parts.csv | fsort code:text --memory 512M | fsink sorted.csv",
          {memory_option},
          make};
}

}  // namespace filter
