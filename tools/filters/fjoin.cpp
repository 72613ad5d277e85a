#include "libfilter/cli/budget_option.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/formats/open_source.hpp"
#include "libfilter/process/pipeline_stages.hpp"
#include "libfilter/stages/join.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  JoinOptions options = matching_by(arguments.fields("keys"));
  if (options.left_keys.empty()) fail_usage("give -k KEYS, the fields to match by");
  options.kind = static_cast<JoinKind>(
      arguments.choice("how", {"inner", "left", "right", "full", "semi", "anti"}).value_or(0));
  if (const std::optional<std::string> pipeline = arguments.text("from")) {
    arguments.operands(0, 0);
    options.open_right = [pipeline] { return spawn_source(*pipeline); };
  } else {
    const std::string path = arguments.operands(1, 1, "the right side: a FILE, or --from PIPELINE")[0];
    if (path == "-") fail_usage("standard input is the left side; name a file for the right");
    options.open_right = [path] { return open_source(path); };
  }
  return make_join(std::move(options), read_budget(arguments));
}

}  // namespace

Tool fjoin_tool() {
  return {"fjoin",
          Role::filter,
          "add the fields of matching records, in the left side's order",
          "-k KEYS FILE",
          "csvsrc orders.csv | fjoin -k customer=id customers.csv\n"
          "csvsrc orders.csv | fjoin -k sku --how anti --from 'sqlitesrc shop.db parts'",
          {
              {"keys", 'k', "KEYS", "each is FIELD or LEFT=RIGHT"},
              {"how", 0, "KIND", "inner (default), left, right, full, semi or anti"},
              {"from", 0, "PIPELINE", "makes the right side, in place of FILE"},
              memory_option,
          },
          make};
}

}  // namespace filter
