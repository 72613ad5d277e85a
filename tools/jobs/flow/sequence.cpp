// One step after another: transitions, and where a restart begins.

#include <algorithm>

#include "tools/jobs/flow/flow.hpp"

namespace filter {
namespace {

std::string cursor_key(const std::string& name) { return "cursor " + name; }

const Step* find_step(const std::vector<Step>& steps, const std::string& name) {
  const auto found = std::ranges::find(steps, name, &Step::name);
  return found != steps.end() ? &*found : nullptr;
}

Target following(const std::vector<Step>& steps, const Step& step) {
  return {Target::Kind::step, &step == &steps.back() ? "" : (&step + 1)->name};
}

// Where the flow would have gone on, had it not stopped after `step`.
Target past_stop(const std::vector<Step>& steps, const Step& step, const Outcome& outcome) {
  if (outcome.status == Status::failed) return {Target::Kind::step, step.name};
  return step.next && step.next->kind != Target::Kind::stop ? *step.next : following(steps, step);
}

void move_to(FlowCursor& cursor, const std::string& step) {
  cursor.behind.push_back(cursor.step);
  cursor.behind.erase(std::ranges::find(cursor.behind, step), cursor.behind.end());
  cursor.step = step;
  ++cursor.moves;
}

// The outcome of a flow that ends with that of its present step.
Outcome ending_with(Outcome last, const FlowCursor& cursor) {
  last.total += cursor.so_far.total;
  last.passed.insert(cursor.so_far.passed.begin(), cursor.so_far.passed.end());
  last.set(last.status);
  return last;
}

}  // namespace

Outcome Flow::run(const Job& job, const Values& parameters) {
  return run_job({&job, "", parameters}, "",
                 [&](const Outcome& outcome) { execution_.end(outcome.status, outcome.message, {}); });
}

// The job's `after` comes after `record`, so that fjob tells it how the job has ended.
Outcome Flow::run_job(Scope scope, const std::string& owner,
                      const std::function<void(const Outcome&)>& record) {
  Outcome outcome = listen_before(scope.job->listeners, scope);
  try {
    if (outcome.status == Status::completed) {
      merge(scope.values, outcome.passed);
      outcome = run_sequence(scope.job->steps, scope, name_in(scope), owner);
    }
    outcome.ends_job = false;
    record(outcome);
  } catch (const std::exception&) {
    // It may be how anybody learns that the repository has failed.
    outcome.set(Status::failed);
    listen_after(scope.job->listeners, scope, name_in(scope), outcome);
    throw;
  }
  listen_after(scope.job->listeners, scope, name_in(scope), outcome);
  return outcome;
}

std::optional<FlowCursor> Flow::find_cursor(const std::string& name) const {
  const std::optional<std::string> bytes = execution_.state(cursor_key(name));
  return bytes ? std::optional(decode_cursor(*bytes)) : std::nullopt;
}

Outcome Flow::run_sequence(const std::vector<Step>& steps, const Scope& scope, const std::string& name,
                           const std::string& owner) {
  FlowCursor cursor = {.owner = owner, .step = steps[0].name, .previous = scope.previous};
  if (std::optional<FlowCursor> stored = find_cursor(name); stored && stored->owner == owner)
    cursor = std::move(*stored);
  if (!cursor.step.empty() && find_step(steps, cursor.step) == nullptr) {
    return failure(
        name, fmt::format("a restart begins at the step {}, which {} no longer has; put it back, or give "
                          "the instance up with fjob abandon",
                          cursor.step, scope.job->file));
  }
  const Outcome again = run_always_steps(steps, scope, cursor);
  if (again.status != Status::completed) return ending_with(again, cursor);
  merge(cursor.so_far.passed, again.passed);

  while (const Step* const step = find_step(steps, cursor.step)) {
    Scope inner = scope;
    merge(inner.values, cursor.so_far.passed);
    inner.previous = cursor.previous;
    inner.has_failed_step = scope.has_failed_step || !cursor.failed.empty();
    const uint64_t moves = cursor.moves;
    const std::string turn = step->always ? runner_.random_id() : fmt::format("{}+{}", owner, moves);
    const std::optional<Outcome> ending = advance(steps, *step, run_step(*step, inner, turn), scope, cursor);
    // A cursor that stays on a completed step leads to the same ending again.
    if (cursor.moves != moves && (ending || !cursor.step.empty()))
      execution_.save({{cursor_key(name), encode(cursor)}});
    if (ending) return *ending;
  }
  return cursor.so_far;
}

// Moves the cursor to the next step, or to where a restart begins. Returns the flow's outcome if it ends
// here.
std::optional<Outcome> Flow::advance(const std::vector<Step>& steps, const Step& step, Outcome outcome,
                                     const Scope& scope, FlowCursor& cursor) {
  if (outcome.restarts_outside && !cursor.failed.empty()) {
    outcome.restarts_outside = false;
    move_to(cursor, cursor.failed.back());
  }
  const bool failed = outcome.status == Status::failed;
  const std::optional<Target> chosen = step.target_for(outcome.exit_status);
  if (outcome.ends_job || outcome.status == Status::stopped || (failed && !chosen))
    return ending_with(outcome, cursor);

  std::erase(cursor.failed, step.name);
  if (failed) cursor.failed.push_back(step.name);
  if (!failed) cursor.so_far.total += outcome.total;
  merge(cursor.so_far.passed, outcome.passed);

  const Target target = chosen.value_or(following(steps, step));
  Outcome ending = cursor.so_far;
  ending.ends_job = true;
  if (target.kind == Target::Kind::end) return ending;

  Target place =
      target.kind == Target::Kind::stop && target.step.empty() ? past_stop(steps, step, outcome) : target;
  if (place.kind == Target::Kind::fail && place.step.empty()) {
    // This flow was only the answer to that failure, and begins anew if it is needed again.
    ending.restarts_outside =
        target.kind == Target::Kind::fail && cursor.failed.empty() && scope.has_failed_step;
    place.step = ending.restarts_outside ? steps[0].name
                 : cursor.failed.empty() ? step.name
                                         : cursor.failed.back();
  }
  cursor.so_far.ends_job = place.kind == Target::Kind::end;
  // A decision that a restart makes again must see what it saw before.
  if (target.kind == Target::Kind::step || place.step != step.name)
    cursor.previous = {outcome.status, outcome.exit_status, outcome.total};
  move_to(cursor, place.step);
  if (target.kind == Target::Kind::step) return std::nullopt;

  ending.set(target.kind == Target::Kind::stop ? Status::stopped : Status::failed);
  ending.message = fmt::format("{}{} ended as {}, which leads to {}", scope.prefix, step.name,
                               outcome.exit_status, target.kind == Target::Kind::stop ? "stop" : "fail");
  audience_.tell("", ending.message);
  return ending;
}

// Those behind the cursor, also inside flows and jobs that have completed.
Outcome Flow::run_always_steps(const std::vector<Step>& steps, Scope scope, const FlowCursor& cursor) {
  Outcome all;
  merge(scope.values, cursor.so_far.passed);
  for (const std::string& name : cursor.behind) {
    const Step* const step = find_step(steps, name);
    if (step == nullptr) continue;
    Outcome outcome;
    if (step->always) {
      outcome = run_step(*step, scope, runner_.random_id());
    } else if (step->kind == Step::Kind::flow || step->kind == Step::Kind::job) {
      const std::vector<Step>& inside = step->job ? step->job->steps : step->steps;
      FlowCursor inner = find_cursor(scope.prefix + name).value_or(FlowCursor{.step = inside[0].name});
      inner.behind.push_back(inner.step);
      outcome = run_always_steps(inside, step->job ? nested_scope(*step, scope) : scope, inner);
    }
    if (outcome.status == Status::stopped ||
        (outcome.status == Status::failed && !step->target_for("FAILED")))
      return outcome;
    merge(scope.values, outcome.passed);
    merge(all.passed, outcome.passed);
  }
  return all;
}

}  // namespace filter
