#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/cut.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  arguments.exclusive({"exclude", "rename"});
  const CutMode mode = arguments.has("exclude")  ? CutMode::exclude
                       : arguments.has("rename") ? CutMode::rename
                                                 : CutMode::select;
  return make_cut(arguments.operands(1, SIZE_MAX, "at least one field"), mode);
}

}  // namespace

Tool fcut_tool() {
  return {"fcut",
          Role::filter,
          "select, order, rename or drop fields",
          "FIELD|NEW=OLD|'PATTERN*'...",
          "csvsrc orders.csv | fcut id town=city 'sales_*'\n"
          "csvsrc orders.csv | fcut -x note\n"
          "csvsrc orders.csv | fcut --rename quantity=qty",
          {{"exclude", 'x', "", "drop the named fields, and keep the rest"},
           {"rename", 0, "", "rename in place, and keep the rest"}},
          make};
}

}  // namespace filter
