#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "libfilter/base/unicode.hpp"
#include "libfilter/cli/tool.hpp"
#include "tools/jobs/explain.hpp"
#include "tools/jobs/job_run.hpp"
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

void refuse_options(const Arguments& arguments, std::initializer_list<std::string_view> names,
                    std::string_view owner) {
  for (const std::string_view name : names) {
    if (arguments.has(name)) fail_usage("--{} goes only with {}", name, owner);
  }
}

// A pipeline can end in .toml too, and be the path of a program.
bool is_job_file(const std::string& operand) {
  if (std::error_code error; std::filesystem::is_regular_file(operand, error))
    return operand.ends_with(".toml") || access(operand.c_str(), X_OK) != 0;
  return operand.ends_with(".toml") && operand.find_first_of(" |<>") == std::string::npos;
}

JobRequest read_job_request(const Arguments& arguments) {
  refuse_options(arguments, {"case", "active", "explain", "trace", "stats"}, "a pipeline");
  const std::vector<std::string>& words = arguments.operands();
  return {words[0],
          {words.begin() + 1, words.end()},
          arguments.text("repository"),
          arguments.has("again"),
          arguments.has("quiet")};
}

PipelineRequest read_request(const Arguments& arguments) {
  refuse_options(arguments, {"again", "repository", "quiet"}, "a job file");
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
  if (is_job_file(arguments.operands(1, SIZE_MAX, "a pipeline, in quotes, or a job file")[0]))
    return run_job(read_job_request(arguments));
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
      .summary = "run a pipeline that fails as a whole, or a job that can be carried on",
      .operands = "PIPELINE | JOB.toml [NAME=VALUE]...",
      .examples =
          "frun 'curl -fsS $url | csvsrc | fsort price | fsink prices.csv'\n"
          "frun --case I --stats 'csvsrc orders.csv | fsort price | fsink sorted.csv'\n"
          "frun import.toml input=orders.csv",
      .options =
          {
              {"case", 0, "CASE", "active: I source, II sink, III first filter, IV filters"},
              {"active", 0, "1,3", "these stages own a process (default: all)"},
              {"explain", 0, "", "run nothing, and list each stage's mode and process"},
              {"trace", 0, "", "log each call between stages"},
              {"stats", 0, "", "show each stage's records, busy time and waiting time"},
              {"again", 0, "", "if the job has completed, start a new instance"},
              {"repository", 0, "DB", "a file or postgres:// (default: .sluice/jobs.db)"},
              {"quiet", 'q', "", "tell only what goes wrong in the job"},
          },
      .make = [](const Arguments& arguments) -> Stages { return explain_pipeline(read_request(arguments)); },
      .command = command};
}

}  // namespace filter
