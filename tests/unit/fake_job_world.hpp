#pragma once

// A repository and a runner that are only memory, for the flow of a job.

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tools/jobs/flow/flow.hpp"

namespace filter {

// No std::exception, so that the flow cannot catch it.
struct Crash {};

class FakeWorld final : Execution, Runner, Audience {
 public:
  using Report = std::function<void(const Standing&)>;
  using Script = std::function<TaskResult(const Task&, const Report&)>;

  // One execution. Returns the commands that it ran, and then how it ended: "a b FAILED".
  std::string run(const Job& job, const Values& parameters = {});

  // Makes a command fail, so many times.
  void fail(const std::string& command, size_t times = 1, ErrorClass kind = ErrorClass::command);
  // Makes a command decide these in turn.
  void decide(const std::string& command, std::vector<std::string> statuses);
  const Task& last(const std::string& command) const;

  std::map<std::string, Script> scripts;  // by command; any other succeeds
  size_t crash_in = 0;                    // at this write from now, which is lost
  bool is_disk_full = false;
  bool stop_requested = false;
  std::map<std::string, std::string> inbox;  // files, and their stamps

  std::map<std::string, std::string> stored;
  std::vector<Task> tasks;
  std::map<std::string, StepEnd> ends;  // of the latest execution
  std::vector<std::string> forgotten;   // visits
  std::vector<std::string> moved;
  std::vector<int64_t> pauses;
  std::string messages;

 private:
  int64_t id() const override { return executions_; }
  int64_t instance() const override { return 1; }
  bool is_restart() const override { return executions_ > 1; }
  std::optional<std::string> state(const std::string& key) const override;
  uint64_t starts(const std::string& name) const override;
  void save(const StateChanges& changes) override;
  size_t start_step(const std::string& name, const StateChanges& changes) override;
  void count(size_t /*step*/, const Counts& /*counts*/) override {}
  void end_step(size_t step, const StepEnd& end, const StateChanges& changes) override;
  void keep_receipts(const std::string& /*visit*/, const std::vector<Receipt>& /*receipts*/) override {}
  void forget_marks(const std::string& visit) override;
  bool poll() override { return false; }
  void stopping() override {}
  void end(Status /*status*/, const std::string& /*message*/, const StateChanges& changes) override {
    save(changes);
  }

  TaskResult perform(const Task& task, const Report& report) override;
  bool is_stopping() override { return stop_requested; }
  void pause(std::chrono::milliseconds time) override { pauses.push_back(time.count()); }
  std::string random_id() override { return std::to_string(microseconds_now()); }
  int64_t microseconds_now() override;
  size_t cores() override { return 1; }
  std::vector<std::string> list_files(const Partitioning& partitioning, const Surroundings& where) override;
  std::string stamp(const std::string& file, const Surroundings& where) override;
  void put_away(const std::string& file, const std::string& stamp, const std::string& done,
                const Surroundings& where) override;

  void began(const std::string& /*step*/, bool /*resumed*/) override {}
  void counted(const std::string& /*step*/, const Counts& /*counts*/) override {}
  void tell(const std::string& step, const std::string& message) override;
  void ended(const std::string& /*step*/, const StepEnd& /*end*/) override {}

  mutable std::recursive_mutex mutex_;
  int64_t executions_ = 0;
  int64_t clock_ = 0;
  bool crashed_ = false;
  std::vector<std::string> started_;
};

// Loads the first of some job files, given by name and text.
Job job_from_files(const std::vector<std::pair<std::string, std::string>>& files);
inline Job job_from(const std::string& text) { return job_from_files({{"j.toml", text}}); }

}  // namespace filter
