#include "libfilter/base/random.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/sample.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  arguments.operands(0, 0);
  const std::optional<uint64_t> seed = arguments.number("seed");
  return make_sample(arguments.number("count").value_or(10), seed ? *seed : random_number());
}

}  // namespace

Tool fsample_tool() {
  return {
      "fsample",
      Role::filter,
      "keep records chosen at random, in their order",
      "",
      "csvsrc orders.csv | fsample\n"
      "csvsrc orders.csv | fsample -n 1000 --seed 7 | fsink sample.csv",
      {{"count", 'n', "N", "how many (default: 10)"}, {"seed", 0, "N", "choose the same ones on every run"}},
      make};
}

}  // namespace filter
