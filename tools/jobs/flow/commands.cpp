// What the runner is asked to run: a step's command with its retries, and listeners.

#include "tools/jobs/flow/flow.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

constexpr std::chrono::milliseconds longest_delay = std::chrono::hours(24);

void ignore(const Standing& /*standing*/) {}

// A sink that keeps no marks begins again, so a total may be less than an earlier one.
Counts gained(const Counts& total, const Counts& start) {
  const auto over = [](uint64_t a, uint64_t b) { return a > b ? a - b : 0; };
  return {over(total.read, start.read), over(total.written, start.written),
          over(total.skipped, start.skipped), over(total.commits, start.commits)};
}

}  // namespace

Surroundings Flow::surroundings(const Scope& scope) const {
  Surroundings where = {scope.job->folder, scope.values};
  merge(where.variables, {{"SLUICE_EXECUTION", std::to_string(execution_.id())},
                          {"SLUICE_STATUS", scope.previous.exit_status},
                          {"SLUICE_READ", std::to_string(scope.previous.total.read)},
                          {"SLUICE_WRITTEN", std::to_string(scope.previous.total.written)},
                          {"SLUICE_SKIPPED", std::to_string(scope.previous.total.skipped)}});
  return where;
}

Outcome Flow::run_command(const Step& step, const Scope& scope, VisitState& state) {
  const std::string name = name_in(scope);
  Task task = {.kind = step.kind,
               .text = step.command,
               .surroundings = surroundings(scope),
               .launcher = step.launcher,
               .share = scope.share,
               .placement = step.placement,
               .threads = step.threads,
               .visit = {state.id, step.chunk, step.skip}};
  task.surroundings.variables["SLUICE_NOW"] = std::to_string(state.now);

  std::optional<Counts> start;
  Counts total = state.outcome.total;
  const auto report = [&](const Standing& standing) {
    execution_.keep_receipts(state.id, standing.receipts);
    if (!scope.siblings.empty()) claim_files(scope, standing.receipts);
    if (!start) start = standing.resumed;
    total = standing.total;
    count(scope.tally, gained(total, *start) - scope.tally->counts);
    if (standing.mirror == state.mirror) return;
    state.mirror = standing.mirror;
    execution_.save(changes(name, state));
  };

  std::chrono::milliseconds delay = step.retry.delay;
  for (uint64_t retries = 0;; ++retries, delay = std::min(delay * 2, longest_delay)) {
    task.visit.mirror = state.mirror;
    TaskResult result = runner_.perform(task, report);
    const bool may_retry =
        result.outcome.failure && step.retry.classes.contains(result.outcome.failure->kind);
    Outcome outcome = conclude(std::move(result), name, "");
    outcome.total = total;
    if (outcome.status != Status::failed || !may_retry || retries == step.retry.limit) return outcome;

    audience_.tell(name, fmt::format("retry {} of {} in {} s", retries + 1, step.retry.limit,
                                     std::chrono::duration<double>(delay).count()));
    runner_.pause(delay);
    if (runner_.is_stopping()) {
      outcome.set(Status::stopped);
      return outcome;
    }
  }
}

Outcome Flow::conclude(TaskResult result, const std::string& name, std::string_view lead) {
  Outcome outcome = {.passed = std::move(result.passed)};
  // The signal that stops a run may have reached the command first.
  if (result.outcome.stopped || (result.outcome.failure && runner_.is_stopping())) {
    outcome.set(Status::stopped);
  } else if (result.outcome.failure || result.decided == "FAILED") {
    outcome.set(Status::failed);
    outcome.message =
        std::string(lead) + (result.outcome.failure ? without_passwords(result.outcome.failure->describe())
                                                    : "it decided FAILED");
    if (!result.outcome.told) audience_.tell(name, outcome.message);
  } else if (!result.decided.empty()) {
    outcome.exit_status = result.decided;
  }
  return outcome;
}

Outcome Flow::failure(const std::string& name, const std::string& message) {
  Outcome outcome = {.message = without_passwords(message)};
  outcome.set(Status::failed);
  audience_.tell(name, outcome.message);
  return outcome;
}

Outcome Flow::listen_before(const Listeners& listeners, const Scope& scope) {
  if (listeners.before.empty()) return {};
  const Task task = {.text = listeners.before, .surroundings = surroundings(scope), .share = scope.share};
  return conclude(runner_.perform(task, ignore), name_in(scope), "before: ");
}

void Flow::listen_after(const Listeners& listeners, Scope scope, const std::string& name, Outcome& outcome) {
  if (listeners.after.empty()) return;
  merge(scope.values, outcome.passed);
  scope.previous = outcome;
  const Task task = {.text = listeners.after,
                     .surroundings = surroundings(scope),
                     .share = scope.share,
                     .heeds_stop = false};
  const TaskResult result = runner_.perform(task, ignore);
  if (result.outcome.failure)
    audience_.tell(name, "after: " + without_passwords(result.outcome.failure->describe()));
  merge(outcome.passed, result.passed);
}

void Flow::count(Tally* tally, const Counts& more) {
  const std::scoped_lock lock(tallies_);
  for (; tally != nullptr; tally = tally->outer) {
    tally->counts += more;
    execution_.count(tally->number, tally->counts);
    audience_.counted(tally->name, tally->counts);
  }
}

}  // namespace filter
