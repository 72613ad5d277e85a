#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/unnest.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  return make_unnest(Field(arguments.operands(1, 1, "the field that holds lists or objects")[0]));
}

}  // namespace

Tool funnest_tool() {
  return {"funnest",
          Role::filter,
          "turn a list into records, or an object into fields",
          "FIELD",
          "jsonsrc orders.jsonl | funnest items | funnest items | fsink items.csv\n"
          "csvsrc posts.csv | fmap 'tag = split(tags, \";\")' | funnest tag",
          {},
          make};
}

}  // namespace filter
