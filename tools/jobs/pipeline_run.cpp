#include "tools/jobs/pipeline_run.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "libfilter/base/unicode.hpp"
#include "libfilter/ops/budget.hpp"
#include "libfilter/process/pipeline.hpp"
#include "tools/jobs/forget_mark.hpp"
#include "tools/jobs/hosted_tools.hpp"
#include "tools/jobs/visit_supervisor.hpp"

namespace filter {
namespace {

std::vector<Pipeline::Process> make_processes(std::span<const Command> commands,
                                              std::span<const Seat> seats) {
  std::vector<Pipeline::Process> processes;
  for (size_t first = 0, count = 0; first < commands.size(); first += count) {
    count = std::ranges::count(seats, seats[first].process, &Seat::process);
    Pipeline::Process& process = processes.emplace_back();
    for (const Command& command : commands.subspan(first, count)) process.stages.push_back(command[0]);
    if (count == 1) {
      process.program = find_program(commands[first][0]);
      process.words = commands[first];
      continue;
    }
    const std::span<const Seat> own = seats.subspan(first, count);
    process.program = {std::filesystem::read_symlink("/proc/self/exe"), true};
    process.words =
        host_command(commands.subspan(first, count), std::ranges::count(own, Mode::pulled, &Seat::mode));
  }
  return processes;
}

void share_memory(std::span<const Command> commands) {
  const auto holders = std::ranges::count_if(commands, [](const Command& command) {
    const Tool* const tool = find_hosted_tool(command[0]);
    return tool != nullptr && std::ranges::count(tool->options, "memory", &Option::name) > 0;
  });
  if (holders > 1) setenv("SLUICE_MEMORY", std::to_string(default_memory() / holders).c_str(), 1);
}

void refuse_to_overwrite(const std::string& rejects, const PipelineSyntax& syntax) {
  Command names = {syntax.input.value_or(""), syntax.output.value_or("")};
  for (const Command& command : syntax.commands)
    names.insert(names.end(), command.begin() + 1, command.end());
  if (!rejects.empty() && names_file(names, rejects))
    fail_usage("the rejects would overwrite {}, which the step uses; give them another name",
               printable(rejects));
}

// Whether a second run gets the same input, which it does not if the first has used up ours.
bool can_repeat(const PipelineSyntax& syntax) {
  struct stat input = {};
  if (syntax.input || fstat(STDIN_FILENO, &input) != 0 || S_ISCHR(input.st_mode)) return true;
  const Command& first = syntax.commands[0];
  std::error_code error;
  const auto is_file = [&](const std::string& word) { return std::filesystem::is_regular_file(word, error); };
  return find_program(first[0]).is_tool && std::ranges::count(first, "-") == 0 &&
         std::any_of(first.begin() + 1, first.end(), is_file);
}

void print_stats(const Pipeline& pipeline, std::span<const Seat> seats) {
  const std::vector<Command>& commands = pipeline.syntax().commands;
  size_t width = 4;
  for (const Command& command : commands) width = std::max(width, printable(command[0]).size());
  const auto print = [&](auto stage, std::string_view tool, auto... cells) {
    print_message(fmt::format("{:>5}  {:{}}  {:>11}  {:>11}  {:>7}  {:>7}", stage, tool, width, cells...));
  };
  print("stage", "tool", "in", "out", "busy", "waiting");
  for (size_t i = 0; i < commands.size(); ++i) {
    const size_t seat = std::ranges::count(seats.first(i), seats[i].process, &Seat::process);
    const std::vector<Tally>& tallies = pipeline.tallies(seats[i].process - 1);
    if (seat >= tallies.size()) {
      print(i + 1, printable(commands[i][0]), "-", "-", "-", "-");
      continue;
    }
    const Tally& tally = tallies[seat];
    print(i + 1, commands[i][0], tally.in, tally.out, fmt::format("{:.3f}", tally.busy),
          fmt::format("{:.3f}", tally.waiting));
  }
}

void run_to_end(Pipeline& pipeline, VisitSupervisor* supervisor, const Alarm& stop) {
  pipeline.start({Descriptor::duplicate(STDIN_FILENO, "standard input"),
                  Descriptor::duplicate(STDOUT_FILENO, "standard output"), supervisor != nullptr});
  if (supervisor != nullptr) {
    const std::vector<LineEnd> ends = supervisor->resume(pipeline.await_readiness(stop));
    // The run before died between its last commit and the record of it. The input may be gone by now.
    if (!ends.empty() && std::ranges::all_of(ends, &LineEnd::is_done)) return;
    pipeline.begin(ends);
  }
  pipeline.wait(stop);
}

PipelineOutcome redo(PipelineRequest request, const VisitSupervisor& supervisor, const PipelineSyntax& syntax,
                     const Alarm& stop, const std::function<void(const Standing&)>& report) {
  for (const Receipt& receipt : supervisor.outdated()) {
    forget_mark(receipt);
    note("frun", fmt::format("{} has records that have since changed, and is written afresh",
                             printable(receipt.place)));
  }
  if (!can_repeat(syntax))
    return {.failure = Error(ErrorClass::system, "that needs the input once more; run the job again")};
  if (request.visit) request.visit->mirror = supervisor.mirror();
  return run_pipeline(request, stop, report);
}

}  // namespace

PipelineOutcome run_pipeline(const PipelineRequest& request, const Alarm& stop,
                             const std::function<void(const Standing&)>& report) {
  std::optional<VisitSupervisor> supervisor;
  std::optional<Pipeline> pipeline;
  try {
    const PipelineSyntax syntax = parse_pipeline(request.text);
    const std::vector<Seat> seats = place_stages(syntax.commands, request.placement);
    share_memory(syntax.commands);
    Oversight oversight;
    if (request.visit) {
      if (request.visit->skip) refuse_to_overwrite(request.visit->skip->rejects, syntax);
      Command inputs = syntax.commands[0];
      inputs.push_back(syntax.input.value_or(""));
      oversight.supervisor = &supervisor.emplace(*request.visit, std::move(inputs), report);
      oversight.terms = supervisor->terms();
    }
    oversight.terms.trace = request.trace;
    oversight.terms.stats = request.stats;
    pipeline.emplace(syntax, make_processes(syntax.commands, seats));
    pipeline->oversee(oversight);
    run_to_end(*pipeline, supervisor ? &*supervisor : nullptr, stop);
    pipeline->stop({});
    if (request.stats) print_stats(*pipeline, seats);
    return {};
  } catch (const Cancelled&) {
    pipeline->stop({});
    return {.stopped = !pipeline->has_succeeded()};
  } catch (const std::exception&) {
    const Error error = current_error();
    if (error.kind != ErrorClass::upstream) return {.failure = error};
    if (supervisor && !supervisor->outdated().empty())
      return redo(request, *supervisor, pipeline->syntax(), stop, report);
    const Error unexplained(ErrorClass::command, error.what());
    return {.failure = pipeline->cause().value_or(unexplained), .told = pipeline->cause().has_value()};
  }
}

}  // namespace filter
