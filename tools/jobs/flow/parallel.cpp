// Steps that run at once: the branches of a split, and partitions.

#include "libfilter/base/parallel.hpp"

#include <algorithm>
#include <atomic>

#include "libfilter/base/unicode.hpp"
#include "tools/jobs/flow/flow.hpp"

namespace filter {
namespace {

// The launcher finds the cores; this only bounds how many of it wait here.
constexpr size_t launched_at_once = 64;

int gravity(const Outcome& outcome) {
  const int of_status = outcome.status == Status::failed ? 2 : outcome.status == Status::stopped ? 1 : 0;
  return 2 * of_status + (outcome.ends_job ? 1 : 0);
}

// All of them are run, `at_once` at a time, and the worst counts.
Outcome run_all(size_t count, size_t at_once, const std::function<Outcome(size_t)>& run) {
  std::vector<Outcome> outcomes(count);
  std::atomic<size_t> next = 0;
  in_parallel(at_once, [&](size_t /*thread*/) {
    for (size_t i = next++; i < count; i = next++) outcomes[i] = run(i);
  });
  if (count == 0) return {};
  const Outcome& worst = *std::ranges::max_element(outcomes, {}, gravity);
  Outcome all = {
      .ends_job = worst.ends_job, .message = worst.message, .restarts_outside = worst.restarts_outside};
  all.set(worst.status);
  for (const Outcome& outcome : outcomes) {
    all.total += outcome.total;
    merge(all.passed, outcome.passed);
  }
  return all;
}

}  // namespace

Outcome Flow::run_split(const Step& step, Scope scope, const VisitState& state) {
  const size_t count = step.steps.size();
  scope.share *= count;
  return run_all(count, count, [&](size_t i) { return run_step(step.steps[i], scope, state.id); });
}

std::vector<Values> Flow::make_plan(const Partitioning& partitioning, const Scope& scope) {
  std::vector<Values> plan = partitioning.plan;
  for (uint64_t part = 1; part <= partitioning.parts; ++part)
    plan.push_back({{"part", fmt::format("{}/{}", part, partitioning.parts)}});
  if (!partitioning.files.empty()) {
    for (const std::string& file : runner_.list_files(partitioning, surroundings(scope)))
      plan.push_back({{"file", file}});
  }
  return plan;
}

Outcome Flow::run_partitions(const Step& step, Scope scope, VisitState& state) {
  const Partitioning& partitioning = *step.partition;
  const std::string name = name_in(scope);
  if (!state.plan) {
    state.plan = make_plan(partitioning, scope);
    execution_.save(changes(name, state));
  }
  std::vector<Values>& plan = *state.plan;
  // The job file still has the passwords that were not stored.
  for (size_t i = 0; i < std::min(plan.size(), partitioning.plan.size()); ++i) {
    if (plan[i] == without_passwords(partitioning.plan[i])) plan[i] = partitioning.plan[i];
  }

  const size_t usual =
      step.launcher.empty() ? std::max<size_t>(1, runner_.cores() / scope.share) : launched_at_once;
  const size_t at_once = std::min<size_t>(plan.size(), partitioning.jobs > 0 ? partitioning.jobs : usual);
  scope.share *= at_once;
  scope.siblings = state.id;
  const Step plain;
  return run_all(plan.size(), at_once, [&](size_t i) {
    Scope own = scope;
    merge(own.values, plan[i]);
    own.values["partition"] = std::to_string(i + 1);
    return visit(plain, fmt::format("{}:{}", name, i + 1), own, state.id,
                 [&](const Scope& inner, VisitState& partition, bool /*resumed*/) {
                   partition.now = state.now;
                   return run_partition(step, inner, partition);
                 });
  });
}

// A sink's lock cannot keep apart two partitions that write one file in turn.
void Flow::claim_files(const Scope& scope, const std::vector<Receipt>& receipts) {
  const std::scoped_lock lock(claims_);
  for (const Receipt& receipt : receipts) {
    if (receipt.kind != Receipt::Kind::file) continue;
    const std::string key = fmt::format("writer {} {}", scope.siblings, printable(receipt.place));
    const std::optional<std::string> writer = execution_.state(key);
    if (!writer) {
      execution_.save({{key, name_in(scope)}});
    } else if (*writer != name_in(scope)) {
      fail_usage("{} writes {} too; put $partition in its name", *writer, printable(receipt.place));
    }
  }
}

// The stamp tells a file that is still to be moved from a new one of its name, which has not been loaded.
Outcome Flow::run_partition(const Step& step, const Scope& scope, VisitState& state) {
  const auto file = scope.values.find("file");
  if (step.partition->done.empty() || file == scope.values.end()) return run_command(step, scope, state);
  const Surroundings where = surroundings(scope);
  if (state.phase == VisitState::Phase::working) {
    state.stamp = runner_.stamp(file->second, where);
    state.outcome = run_command(step, scope, state);
    if (state.outcome.status != Status::completed) return state.outcome;
    // A command may change its own file.
    if (step.kind == Step::Kind::sh) state.stamp = runner_.stamp(file->second, where);
    state.phase = VisitState::Phase::worked;
    execution_.save(changes(name_in(scope), state));
  }
  Outcome outcome = {.total = state.outcome.total, .passed = state.outcome.passed};
  try {
    runner_.put_away(file->second, state.stamp, step.partition->done, where);
  } catch (const Error& error) {
    outcome.set(Status::failed);
    outcome.message = failure(name_in(scope), error.describe()).message;
  }
  return outcome;
}

}  // namespace filter
