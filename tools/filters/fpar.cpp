#include "libfilter/cli/budget_option.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/stages/chunk_pipeline.hpp"
#include "libfilter/stages/chunked.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  const Budget budget = read_budget(arguments);
  const size_t jobs = arguments.number("jobs", 1, 256).value_or(budget.threads);
  ChunkPipeline pipeline(arguments.operands(1, 1, "a pipeline, in quotes")[0], jobs, budget);
  // Twice as wide, so that the others have work while the oldest chunk is slow.
  return make_chunked(make_local_runner(std::move(pipeline)),
                      {arguments.number("chunk", 1), jobs, 2 * jobs, 2 << 20});
}

}  // namespace

Tool fpar_tool() {
  return {"fpar",
          Role::filter,
          "run a pipeline on each chunk of records, on every core, in order",
          "'PIPELINE'",
          "csvsrc orders.csv | fpar 'fsink -t jsonl | ./score.py | jsonsrc' | fhead\n"
          "linesrc urls.txt | fpar -j 32 --chunk 1 'fsink | xargs curl -s | jsonsrc'",
          {
              {"jobs", 'j', "N", "chunks at a time (default: as --threads)"},
              {"chunk", 0, "N", "records in each (default: 10000, or 2 MiB)"},
          },
          make};
}

}  // namespace filter
