#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/chunked.hpp"
#include "tools/services/remote/manager.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  const size_t window = arguments.number("window", 1, 1024).value_or(16);
  const remote::ManagerOptions options = {
      remote::read_queue_options(arguments, 1, "one queue"), arguments.text("reply"),
      std::chrono::seconds(arguments.number("timeout", 1, 1'000'000).value_or(60)),
      arguments.number("retries", 0, 100).value_or(2)};
  return make_chunked(remote::make_manager(options), {arguments.number("chunk", 1), window, window, 1 << 20});
}

}  // namespace

Tool fremote_tool() {
  return {"fremote",
          Role::filter,
          "have each chunk of records worked on by fworker, in order",
          "QUEUE",
          "csvsrc orders.csv | fremote amqp://broker/score | fsink scored.csv\n"
          "csvsrc orders.csv | fremote --chunk 500 sqs://score | fsink scored.csv",
          std::vector<Option>{
              {"chunk", 0, "N", "records in each (default: 10000, or 1 MiB)"},
              {"window", 0, "N", "chunks under way at a time (default: 16)"},
              {"retries", 0, "N", "of a chunk that fails (default: 2)"},
              {"timeout", 0, "SECONDS", "fail if no worker is heard from (default: 60)"},
              {"reply", 0, "NAME", "take replies from this queue, and make none"},
          } + remote::queue_options(),
          make};
}

}  // namespace filter
