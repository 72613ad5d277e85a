#include "libfilter/cli/invocation.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "libfilter/cli/budget_option.hpp"
#include "libfilter/cli/completions.hpp"
#include "libfilter/cli/progress.hpp"
#include "libfilter/driver/skips.hpp"
#include "libfilter/formats/open_sink.hpp"
#include "libfilter/formats/rec/pipe_sink.hpp"
#include "libfilter/formats/rec/rec_source.hpp"
#include "libfilter/process/program.hpp"
#include "libfilter/version.hpp"

namespace filter {
namespace {

bool output_takes_records() {
  const bool is_final = std::getenv(final_output_variable) != nullptr;
  // It is meant for this process, and not for those that it spawns.
  unsetenv(final_output_variable);
  return !is_final && is_pipe_or_socket(STDOUT_FILENO);
}

// In a job, bad records are the step's to set aside.
Error with_advice_for_jobs(const Error& error) {
  constexpr std::string_view option = "--rejects FILE";
  std::string message = error.what();
  if (!message.ends_with(option)) return error;
  message.replace(message.size() - option.size(), option.size(), "skip = { rejects = \"FILE\" } in the step");
  Error advised(error.kind, message, error.place);
  advised.stage = error.stage;
  return advised;
}

}  // namespace

Invocation::Invocation(std::span<const ToolCall> calls, size_t active)
    : calls_(calls),
      active_(active),
      may_stream_(output_takes_records() && calls.back().tool->role != Role::sink),
      streams_(may_stream_ && calls.back().tool->command == nullptr),
      at_work_(calls.front().tool) {}

int Invocation::run() {
  try {
    control_ = ControlClient::inherit();
    in_job_ = control_ && !control_->terms().visit.empty();
    for (const ToolCall& call : calls_) {
      at_work_ = call.tool;
      arguments_.emplace_back(call.words, all_options(*call.tool));
      if (print_help()) return 0;
    }
    RunOptions options = choose_options();
    // Such a tool cannot wait for the plan before it reads or writes, and so keeps no marks.
    if (in_job_ && (at_work_->command != nullptr ||
                    (at_work_->takes_bytes != nullptr && at_work_->takes_bytes(arguments_[0])))) {
      control_->ready({});
      in_job_ = false;
    }
    if (at_work_->command != nullptr) {
      if (const std::optional<int> status = at_work_->command(arguments_[0])) return *status;
      streams_ = may_stream_;
    }
    if (!run_stages(std::move(options))) return 0;
    if (meter_) control_->tallied(meter_->tallies());
    // The reader commits at end of file, and need not wait while our memory is freed.
    stages_.sink.reset();
    close(STDOUT_FILENO);
    return 0;
  } catch (const std::exception&) {
    return report(current_error());
  }
}

bool Invocation::print_help() const {
  const Arguments& arguments = arguments_.back();
  std::string text;
  if (const auto shell = arguments.text("completions")) text = completions(*at_work_, *shell);
  if (arguments.has("version")) text = fmt::format("{} (Sluice) {}\n", at_work_->name, version);
  if (arguments.has("help")) text = help_text(*at_work_);
  if (text.empty()) return false;
  write_all(STDOUT_FILENO, text, "standard output");
  return true;
}

RunOptions Invocation::choose_options() {
  const auto says_threads = [](const Arguments& arguments) { return arguments.has("threads"); };
  const auto chooser = std::ranges::find_if(arguments_, says_threads);
  RunOptions options = {.threads = read_threads(chooser == arguments_.end() ? arguments_[0] : *chooser)};
  if (control_ && (control_->terms().trace || control_->terms().stats)) {
    std::vector<std::string> names;
    for (const ToolCall& call : calls_) names.emplace_back(call.tool->name);
    options.meter = &meter_.emplace(std::move(names), active_, control_->terms().trace);
  }
  // A job shows its own.
  if (const Tool* const first = calls_.front().tool;
      first->role == Role::source && !in_job_ && isatty(STDERR_FILENO) != 0) {
    options.show_progress = [first](std::optional<Progress> progress) {
      draw_progress(first->name, progress);
    };
  }
  if (in_job_) options.control = control_->descriptor();
  // In the pipeline of a chunk there are no marks, and a bad record goes straight to whoever counts them.
  if (control_ && !in_job_ && !control_->terms().skippable.empty())
    options.take_skipped = [this](const Reject& reject) { control_->skipped({}, {&reject, 1}); };
  return options;
}

// Returns false if a job has nothing left for them to do.
bool Invocation::run_stages(RunOptions options) {
  assemble(options.threads);
  if (in_job_) {
    part_.emplace(stages_, control_->terms(), control_->routes(), *control_);
    if (!part_->follow(control_->ready(part_->recover()), options)) return false;
  }
  running_ = true;
  filter::run(stages_, options);
  return true;
}

void Invocation::assemble(size_t threads) {
  // The stream is begun before anything can fail, so that the reader learns of it even if we are killed.
  if (streams_)
    stages_.sink = make_pipe_sink(Descriptor::duplicate(STDOUT_FILENO, "standard output"), threads);
  for (size_t position = 0; position < calls_.size(); ++position) add_tool(position);
  if (!stages_.source) {
    at_work_ = calls_.front().tool;
    if (isatty(STDIN_FILENO) != 0)
      fail_usage("this reads records from a pipe, as in: csvsrc FILE | {} ...", at_work_->name);
    stages_.source = make_rec_source("-");
    stages_.source->name = at_work_->name;
  }
  at_work_ = calls_.back().tool;
  if (!stages_.sink) {
    Stages implied = open_sink({});
    implied.for_each([&](Stage& stage) {
      stage.name = at_work_->name;
      stage.seat = calls_.size();
    });
    stages_.append(std::move(implied));
  }
  stages_.sink->name = at_work_->name;
}

void Invocation::add_tool(size_t position) {
  at_work_ = calls_[position].tool;
  const Arguments& arguments = arguments_[position];
  if (in_job_ && (arguments.has("skip-limit") || arguments.has("rejects"))) {
    fail_usage(
        "in a job the step skips bad records, so that a restart counts each once; in place of "
        "--skip-limit and --rejects, give it skip = {{ limit = N, rejects = \"FILE\" }}");
  }
  Stages own = make_stages(*at_work_, arguments);
  const bool skips = control_ && !control_->terms().skippable.empty();
  const auto budget = skips ? std::make_shared<Skips>(control_->terms().skippable) : nullptr;
  own.for_each([&](Stage& stage) {
    stage.seat = position + 1;
    if (budget) stage.skips = budget;
  });
  stages_.append(std::move(own));
}

int Invocation::report(Error error) {
  if (error.stage.empty()) error.stage = at_work_->name;
  if (in_job_) error = with_advice_for_jobs(error);
  if (error.kind != ErrorClass::upstream) {
    print_message(error.describe());
    if (control_) control_->failed(error);
  }
  if (streams_ && !running_) {
    if (!stages_.sink) stages_.sink = make_pipe_sink(Descriptor(STDOUT_FILENO), 1);
    stages_.sink->abort(error);
  }
  return error.exit_status();
}

}  // namespace filter
