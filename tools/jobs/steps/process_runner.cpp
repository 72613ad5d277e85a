#include "tools/jobs/steps/process_runner.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "libfilter/base/random.hpp"
#include "libfilter/driver/run.hpp"
#include "libfilter/ops/budget.hpp"
#include "tools/jobs/steps/inbox.hpp"
#include "tools/jobs/steps/signals.hpp"
#include "tools/jobs/steps/step_process.hpp"

namespace filter {
namespace {

// The usual limit is 1,024, and a task that is starting needs a dozen.
void allow_descriptors(size_t tasks) {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= 16 * tasks) return;
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, 16 * tasks);
  setrlimit(RLIMIT_NOFILE, &limit);
}

class ProcessRunner final : public Runner {
 public:
  ProcessRunner(Values variables, const Alarm& stop) : variables_(std::move(variables)), stop_(stop) {}

  TaskResult perform(const Task& task, const std::function<void(const Standing&)>& report) override {
    allow_descriptors(task.share);
    Task whole = task;
    Values& variables = whole.surroundings.variables;
    variables.insert(variables_.begin(), variables_.end());
    // A launcher finds it cores and memory of its own.
    if (task.share > 1 && task.launcher.empty()) {
      variables["SLUICE_MEMORY"] = std::to_string(std::max<size_t>(1, memory_ / task.share));
      variables["SLUICE_THREADS"] = std::to_string(std::max<size_t>(1, cores_ / task.share));
    }
    if (task.threads > 0) variables["SLUICE_THREADS"] = std::to_string(task.threads);
    try {
      return run_in_step_process(whole, stop_, report);
    } catch (const std::exception&) {
      return {.outcome = {.failure = current_error()}};
    }
  }

  bool is_stopping() override { return is_readable(stop_.descriptor()); }
  void pause(std::chrono::milliseconds time) override { is_readable(stop_.descriptor(), time); }

  std::string random_id() override { return random_name() + random_name(); }

  int64_t microseconds_now() override {
    using namespace std::chrono;
    return duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
  }

  size_t cores() override { return cores_; }

  std::vector<std::string> list_files(const Partitioning& partitioning, const Surroundings& where) override {
    return list_inbox(partitioning, where);
  }
  std::string stamp(const std::string& file, const Surroundings& where) override {
    return stamp_of(file, where);
  }
  void put_away(const std::string& file, const std::string& stamp, const std::string& done,
                const Surroundings& where) override {
    move_to_done(file, stamp, done, where);
  }

 private:
  Values variables_;
  const Alarm& stop_;
  size_t cores_ = default_threads();
  size_t memory_ = default_memory();
};

}  // namespace

std::unique_ptr<Runner> make_process_runner(Values variables, const Alarm& stop) {
  return std::make_unique<ProcessRunner>(std::move(variables), stop);
}

}  // namespace filter
