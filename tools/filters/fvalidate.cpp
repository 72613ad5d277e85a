#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/where.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  return make_validate(arguments.operands(1, SIZE_MAX, "a rule, in quotes"));
}

}  // namespace

Tool fvalidate_tool() {
  return {"fvalidate",
          Role::filter,
          "pass records on; one that breaks a rule is an error",
          "'RULE'...",
          "csvsrc orders.csv | fvalidate 'qty > 0' 'country =~ \"^[A-Z]{2}$\"'\n"
          "csvsrc orders.csv | fvalidate 'price != null' --rejects bad.jsonl\n"
          "man sluice-expressions",
          {},
          make};
}

}  // namespace filter
