#include "libfilter/cli/budget_option.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/pivot.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  arguments.operands(0, 0);
  arguments.exclusive({"longer", "agg"});
  const PivotOptions options = {arguments.fields("keys"), arguments.text("names").value_or("name"),
                                arguments.text("values").value_or("value"),
                                arguments.text("agg").value_or("")};
  if (arguments.has("longer")) return make_longer(options);
  if (options.keys.empty()) fail_usage("give -k KEYS, the fields that make a record of the wide form");
  return make_wider(options, read_budget(arguments));
}

}  // namespace

Tool fpivot_tool() {
  return {"fpivot",
          Role::filter,
          "turn long records into wide ones, or back",
          "",
          "csvsrc sales.csv | fpivot -k shop --names month --values sum\n"
          "csvsrc wide.csv | fpivot --longer -k shop --names month --values sum",
          {
              {"keys", 'k', "KEYS", "the fields that both forms have"},
              {"names", 0, "FIELD", "holds the wide form's names (default: name)"},
              {"values", 0, "FIELD", "holds its values (default: value)"},
              {"agg", 0, "FUNCTION", "combines a repeated cell: sum, mean, last..."},
              {"longer", 0, "", "go from wide to long"},
              memory_option,
          },
          make};
}

}  // namespace filter
