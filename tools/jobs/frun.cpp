#include <charconv>
#include <cstdlib>

#include "libfilter/base/unicode.hpp"
#include "libfilter/cli/tool.hpp"
#include "tools/jobs/explain.hpp"
#include "tools/jobs/pipeline_run.hpp"

namespace filter {
namespace {

std::vector<size_t> read_stages(const std::string& list) {
  std::vector<size_t> stages;
  for (const std::string& text : split(list, ',')) {
    const std::string_view digits = trim(text);
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), stages.emplace_back());
    if (error != std::errc() || end != digits.end())
      fail_usage("--active takes the numbers of stages, such as 1,3, not {}", in_quotes(list));
  }
  return stages;
}

PipelineRequest read_request(const Arguments& arguments) {
  arguments.exclusive({"case", "active"});
  PipelineRequest request = {.text = arguments.operands(1, 1, "a pipeline, in quotes")[0],
                             .trace = arguments.has("trace"),
                             .stats = arguments.has("stats")};
  if (const auto name = arguments.text("case")) request.placement.pattern = parse_case(*name);
  if (const auto list = arguments.text("active")) request.placement.active = read_stages(*list);
  return request;
}

std::optional<int> command(const Arguments& arguments) {
  if (const auto threads = arguments.text("threads")) setenv("SLUICE_THREADS", threads->c_str(), 1);
  if (arguments.has("explain")) return std::nullopt;
  const PipelineOutcome outcome = run_pipeline(read_request(arguments), Alarm(), nullptr);
  if (outcome.failure && !outcome.told) throw Error(*outcome.failure);
  return outcome.failure ? outcome.failure->exit_status() : 0;
}

}  // namespace

Tool frun_tool() {
  return {
      .name = "frun",
      .role = Role::source,
      .summary = "run a pipeline; it fails, and commits nothing, if any stage does",
      .operands = "PIPELINE",
      .examples =
          "frun 'curl -fsS $url | csvsrc | fsort price | fsink prices.csv'\n"
          "frun --case I --stats 'csvsrc orders.csv | fsort price | fsink sorted.csv'",
      .options =
          {
              {"case", 0, "CASE", "active: I source, II sink, III first filter, IV filters"},
              {"active", 0, "1,3", "these stages own a process (default: all)"},
              {"explain", 0, "", "run nothing, and list each stage's mode and process"},
              {"trace", 0, "", "log each call between stages"},
              {"stats", 0, "", "show each stage's records, busy time and waiting time"},
          },
      .make = [](const Arguments& arguments) -> Stages { return explain_pipeline(read_request(arguments)); },
      .command = command};
}

}  // namespace filter
