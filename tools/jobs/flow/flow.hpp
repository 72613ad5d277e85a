#pragma once

// Which step of a job runs next, and what is recorded when. It spawns nothing and stores nothing itself.

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "tools/jobs/flow/runner.hpp"
#include "tools/jobs/flow/state.hpp"

namespace filter {

class Flow {
 public:
  Flow(Execution& execution, Runner& runner, Audience& audience)
      : execution_(execution), runner_(runner), audience_(audience) {}

  // Runs the job, or carries it on, and ends the execution. Throws only if the repository fails.
  Outcome run(const Job& job, const Values& parameters);

 private:
  // A step that is running, with what this execution has committed in it and in the steps inside it.
  struct Tally {
    Tally* outer;
    std::string name;
    size_t number;
    Counts counts;
  };

  // What a step gets from the steps around it and before it.
  struct Scope {
    const Job* job;
    std::string prefix;  // of the names of the job's steps
    Values values;
    Outcome previous = {.exit_status = "STARTED"};
    size_t share = 1;
    Tally* tally = nullptr;
    bool has_failed_step = false;  // in a flow around it, in the same job
    std::string siblings;          // for a partition, the visit that it is part of
  };

  using Work = std::function<Outcome(const Scope&, VisitState&, bool resumed)>;

  // sequence.cpp
  Outcome run_job(Scope scope, const std::string& owner, const std::function<void(const Outcome&)>& record);
  Outcome run_sequence(const std::vector<Step>& steps, const Scope& scope, const std::string& name,
                       const std::string& owner);
  std::optional<Outcome> advance(const std::vector<Step>& steps, const Step& step, Outcome outcome,
                                 const Scope& scope, FlowCursor& cursor);
  Outcome run_always_steps(const std::vector<Step>& steps, Scope scope, const FlowCursor& cursor);
  std::optional<FlowCursor> find_cursor(const std::string& name) const;

  // visit.cpp
  Outcome run_step(const Step& step, const Scope& scope, const std::string& turn);
  Outcome run_body(const Step& step, const Scope& scope, VisitState& state, bool resumed);
  Scope nested_scope(const Step& step, const Scope& scope) const;
  Outcome visit(const Step& step, const std::string& name, Scope scope, const std::string& turn,
                const Work& work);
  void close(const Step& step, const std::string& name, const Scope& scope, VisitState& state);
  static StateChanges changes(const std::string& name, const VisitState& state);

  // commands.cpp
  Outcome run_command(const Step& step, const Scope& scope, VisitState& state);
  Outcome listen_before(const Listeners& listeners, const Scope& scope);
  void listen_after(const Listeners& listeners, Scope scope, const std::string& name, Outcome& outcome);
  Outcome conclude(TaskResult result, const std::string& name, std::string_view lead);
  Outcome failure(const std::string& name, const std::string& message);
  Surroundings surroundings(const Scope& scope) const;
  void count(Tally* tally, const Counts& more);
  static std::string name_in(const Scope& scope) { return scope.tally != nullptr ? scope.tally->name : ""; }

  // parallel.cpp
  Outcome run_split(const Step& step, Scope scope, const VisitState& state);
  Outcome run_partitions(const Step& step, Scope scope, VisitState& state);
  std::vector<Values> make_plan(const Partitioning& partitioning, const Scope& scope);
  void claim_files(const Scope& scope, const std::vector<Receipt>& receipts);
  Outcome run_partition(const Step& step, const Scope& scope, VisitState& state);

  Execution& execution_;
  Runner& runner_;
  Audience& audience_;
  std::mutex tallies_;
  std::mutex claims_;
};

}  // namespace filter
