// What can be told about the pipelines of a job before any step has run.

#include <algorithm>

#include "libfilter/base/suggest.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/process/program.hpp"
#include "tools/jobs/file/step_settings.hpp"
#include "tools/jobs/hosted_tools.hpp"
#include "tools/jobs/job.hpp"

namespace filter {
namespace {

template <typename Test>
bool any_step(const std::vector<Step>& steps, Test test) {
  return std::ranges::any_of(steps, [&](const Step& step) {
    return test(step) || any_step(step.job ? step.job->steps : step.steps, test);
  });
}

bool has_variable(std::string_view word) { return word.find("${") != std::string_view::npos; }

// Whether a command of the job names the file by which values are passed on.
bool passes_values(const Job& job) {
  const auto names_it = [](const std::string& text) {
    return text.find("SLUICE_OUTPUT") != std::string::npos;
  };
  return names_it(job.listeners.before) || any_step(job.steps, [&](const Step& step) {
           return names_it(step.command + step.listeners.before + step.listeners.after) ||
                  (step.job && names_it(step.job->listeners.before + step.job->listeners.after));
         });
}

// Whether it has a shell command, which might run a script that does.
bool has_commands(const Job& job) {
  return !job.listeners.before.empty() || any_step(job.steps, [](const Step& step) {
    return step.kind == Step::Kind::sh || step.kind == Step::Kind::decide || step.job ||
           !(step.listeners.before + step.listeners.after).empty();
  });
}

// The variables that each partition has a value of its own for.
std::vector<std::string> partition_names(const Step& step) {
  if (!step.partition) return {};
  std::vector<std::string> names;
  names.emplace_back("partition");
  if (!step.partition->files.empty()) names.emplace_back("file");
  if (step.partition->parts > 0) names.emplace_back("part");
  if (!step.partition->plan.empty()) {
    for (const auto& [name, value] : step.partition->plan[0]) names.push_back(name);
  }
  return names;
}

// Whether all the partitions of the step, if it has any, get the same for `word`.
bool is_shared(const std::string& word, const Step& step) {
  return step.partition && std::ranges::none_of(partition_names(step), [&](const std::string& name) {
           return word.find(*placeholder(name)) != std::string::npos;
         });
}

void check_output(const std::string& path, const Step& step) {
  if (!path.empty() && path != "-" && !path.starts_with("/dev/") && is_shared(path, step))
    fail_usage("every partition would write {}; put $partition in its name", printable(path));
}

// An earlier step may make one at a path.
void check_program(const std::string& name) {
  if (!has_variable(name) && name.find('/') == std::string::npos) find_program(name);
}

void check_command(const Command& command, const Step& step) {
  const std::string& name = command[0];
  // A launcher may find others than we do.
  if (step.launcher.empty()) check_program(name);
  const std::span<const std::string> words = std::span(command).subspan(1);
  if ((name == "sqlitesink" || name == "pgsink") && std::ranges::count(words, "--replace") > 0 &&
      std::ranges::all_of(words, [&](const std::string& word) { return is_shared(word, step); }))
    fail_usage("every partition would replace the same table; use --append");

  const Tool* const tool = find_hosted_tool(name);
  const auto may_be_option = [](const std::string& word) {
    return word.starts_with('-') && has_variable(word.substr(0, word.find('=')));
  };
  if (tool == nullptr || std::ranges::any_of(words, may_be_option)) return;
  try {
    const Arguments arguments(words, all_options(*tool));
    if (name == "fsink" && !arguments.operands().empty()) check_output(arguments.operands()[0], step);
  } catch (Error& error) {
    throw Error(error.kind, fmt::format("{}: {}", name, error.what()));
  }
}

class Readiness {
 public:
  explicit Readiness(const Job& job)
      : job_(job),
        passes_values_(passes_values(job)),
        knows_all_names_(!passes_values_ && !has_commands(job)) {}

  void check(const std::vector<Step>& steps, const std::optional<Values>& values) const {
    for (const Step& step : steps) {
      try {
        if (step.kind == Step::Kind::run) check_pipeline(step);
        if (!step.launcher.empty())
          check_program(outline_pipeline(step.launcher, placeholder).commands[0][0]);
        if (step.job) check_nested(*step.job, values);
      } catch (Error& error) {
        if (error.place.file.empty()) error.place = {job_.file, step.command_line};
        throw;
      }
      check(step.steps, values);
    }
  }

 private:
  void check_pipeline(const Step& step) const {
    std::vector<std::string> known = partition_names(step);
    for (const Parameter& parameter : job_.parameters) known.push_back(parameter.name);
    const auto variables = [&](const std::string& name) {
      // Other names are the environment's, which is another one wherever the job is only being checked.
      if (knows_all_names_ && step.launcher.empty() && is_value_name(name) && !from_environment(name) &&
          std::ranges::count(known, name) == 0)
        fail_usage("${} is not set{}", name,
                   known.empty() ? "; declare it under [params]" : suggest(name, known));
      return placeholder(name);
    };
    const PipelineSyntax pipeline = outline_pipeline(step.command, variables);
    for (const Command& command : pipeline.commands) check_command(command, step);
    check_output(pipeline.output.value_or(""), step);
    if (step.skip) check_output(expand_path(step.skip->rejects, variables), step);
  }

  void check_nested(const Job& nested, const std::optional<Values>& values) const {
    if (passes_values_) return check_ready(nested);
    for (const Parameter& parameter : nested.parameters) {
      if (!parameter.fallback && std::ranges::count(job_.parameters, parameter.name, &Parameter::name) == 0)
        fail_usage("{} needs the parameter {}; declare it in this job too", printable(nested.file),
                   parameter.name);
    }
    check_ready(nested,
                values ? std::optional(nested_parameters(nested, *values, job_.folder)) : std::nullopt);
  }

  const Job& job_;
  bool passes_values_;
  bool knows_all_names_;
};

}  // namespace

void check_ready(const Job& job, const std::optional<Values>& values) {
  Readiness(job).check(job.steps, values);
}

}  // namespace filter
