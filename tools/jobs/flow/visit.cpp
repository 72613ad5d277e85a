// One visit to a step, from its start to its `after`.

#include "tools/jobs/flow/flow.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

using Phase = VisitState::Phase;

std::string visit_key(const std::string& name) { return "visit " + name; }

}  // namespace

StateChanges Flow::changes(const std::string& name, const VisitState& state) {
  return {{visit_key(name), encode(state)}};
}

Outcome Flow::run_step(const Step& step, const Scope& scope, const std::string& turn) {
  return visit(step, scope.prefix + step.name, scope, turn,
               [&](const Scope& inner, VisitState& state, bool resumed) {
                 return run_body(step, inner, state, resumed);
               });
}

Outcome Flow::run_body(const Step& step, const Scope& scope, VisitState& state, bool resumed) {
  if (step.partition) return run_partitions(step, scope, state);
  if (step.kind == Step::Kind::split) return run_split(step, scope, state);
  if (step.kind == Step::Kind::flow) return run_sequence(step.steps, scope, name_in(scope), state.id);
  if (step.kind != Step::Kind::job) return run_command(step, scope, state);
  if (resumed && !step.job->restartable)
    fail(ErrorClass::system, "{} is not restartable; give the instance up with fjob abandon", step.job->file);
  return run_job(nested_scope(step, scope), state.id, [](const Outcome&) {});
}

Flow::Scope Flow::nested_scope(const Step& step, const Scope& scope) const {
  return {.job = step.job.get(),
          .prefix = scope.prefix + step.name + '/',
          .values = nested_parameters(*step.job, scope.values, scope.job->folder),
          .share = scope.share,
          .tally = scope.tally};
}

// Of `step`, this uses the listeners and the start limit.
Outcome Flow::visit(const Step& step, const std::string& name, Scope scope, const std::string& turn,
                    const Work& work) {
  const std::optional<std::string> stored = execution_.state(visit_key(name));
  VisitState state = stored ? decode_visit(*stored) : VisitState();
  const bool resumed = stored && state.phase < Phase::completed;
  if (stored && !resumed && state.turn == turn) {
    close(step, name, scope, state);
    return state.outcome;
  }

  Outcome outcome;
  if (runner_.is_stopping()) {
    outcome.set(Status::stopped);
    return outcome;
  }
  if (step.start_limit > 0 && execution_.starts(name) >= step.start_limit) {
    outcome =
        failure(name, fmt::format("it has reached its start_limit of {}; raise that, or give the instance up "
                                  "with fjob abandon",
                                  step.start_limit));
    // A transition could lead back here for ever.
    outcome.ends_job = true;
    return outcome;
  }

  if (!resumed) state = {runner_.random_id(), runner_.microseconds_now()};
  state.turn = turn;
  Tally tally = {scope.tally, name, execution_.start_step(name, changes(name, state))};
  audience_.began(name, resumed);
  scope.tally = &tally;
  outcome = listen_before(step.listeners, scope);
  if (outcome.status == Status::completed) {
    Values passed = std::move(outcome.passed);
    merge(scope.values, passed);
    try {
      outcome = work(scope, state, resumed);
    } catch (const std::exception&) {
      // If it is the repository's, the next write throws it again.
      outcome = failure(name, current_error().describe());
    }
    outcome.passed.merge(passed);
  }

  state.outcome = outcome;
  if (outcome.status == Status::completed)
    state.phase = step.listeners.after.empty() ? Phase::closed : Phase::completed;
  const StepEnd end = {outcome.status, without_passwords(outcome.exit_status), outcome.message, tally.counts};
  execution_.end_step(tally.number, end, changes(name, state));
  audience_.ended(name, end);
  if (outcome.status == Status::completed) {
    execution_.forget_marks(state.id);
    close(step, name, scope, state);
    return state.outcome;
  }
  listen_after(step.listeners, scope, name, outcome);
  if (outcome.status == Status::failed) outcome.message = fmt::format("{}: {}", name, outcome.message);
  return outcome;
}

void Flow::close(const Step& step, const std::string& name, const Scope& scope, VisitState& state) {
  if (state.phase == Phase::closed) return;
  listen_after(step.listeners, scope, name, state.outcome);
  state.phase = Phase::closed;
  execution_.save(changes(name, state));
}

}  // namespace filter
