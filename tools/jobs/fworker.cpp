#include "libfilter/cli/budget_option.hpp"
#include "libfilter/cli/tool.hpp"
#include "tools/services/remote/worker.hpp"

namespace filter {
namespace {

std::optional<int> command(const Arguments& arguments) {
  if (arguments.has("skip-limit") || arguments.has("rejects"))
    fail_usage("bad records are counted and saved by fremote; give --skip-limit and --rejects to that");
  const Budget budget = read_budget(arguments);
  const size_t jobs = arguments.number("jobs", 1, 256).value_or(budget.threads);
  const remote::QueueOptions queue =
      remote::read_queue_options(arguments, 2, "a queue, and a pipeline in quotes");
  remote::serve(queue, arguments.operands()[1], jobs, budget);
  return 0;
}

}  // namespace

Tool fworker_tool() {
  return {.name = "fworker",
          .role = Role::sink,
          .summary = "run a pipeline on each chunk that fremote puts in a queue",
          .operands = "QUEUE 'PIPELINE'",
          .examples =
              "fworker amqp://broker/score 'fsink -t jsonl | ./score.py | jsonsrc'\n"
              "fworker -j 4 sqs://load 'pgsink --upsert id $url orders'",
          .options = std::vector<Option>{{"jobs", 'j', "N", "chunks at a time (default: as --threads)"}} +
                     remote::queue_options(),
          .command = command};
}

}  // namespace filter
