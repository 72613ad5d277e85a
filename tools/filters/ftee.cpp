#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/tee.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  return make_tee(arguments.operands(1, SIZE_MAX, "a pipeline, in quotes"));
}

}  // namespace

Tool ftee_tool() {
  return {"ftee",
          Role::filter,
          "pass records on, and copy them into other pipelines",
          "'PIPELINE'...",
          "csvsrc orders.csv | ftee 'fsink all.jsonl.gz' | fhead\n"
          "csvsrc orders.csv | ftee 'fgroup -k city | fsink cities.csv' | fsink all.tsv",
          {},
          make};
}

}  // namespace filter
