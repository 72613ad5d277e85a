#include "tools/jobs/job_run.hpp"

#include <future>

#include "tools/jobs/display/display.hpp"
#include "tools/jobs/flow/flow.hpp"
#include "tools/jobs/steps/process_runner.hpp"
#include "tools/jobs/steps/signals.hpp"

namespace filter {
namespace {

constexpr std::chrono::milliseconds poll_interval{200};

// While it lives, a stop in the repository raises `stop`, and a signal shows in the repository.
class StopWatch {
 public:
  StopWatch(Execution& execution, const Alarm& stop, Audience& audience)
      : watching_(std::async(std::launch::async, [&, this] { watch(execution, stop, audience); })) {}
  ~StopWatch() { finished_.raise(); }

 private:
  void watch(Execution& execution, const Alarm& stop, Audience& audience) const {
    try {
      while (!finished_.await_input(stop.descriptor(), Clock::now() + poll_interval)) {
        if (execution.poll()) stop.raise();
      }
    } catch (const Cancelled&) {
      return;
    }
    audience.tell("", "stopping");
    execution.stopping();
    // Polling also writes the counts.
    while (!is_readable(finished_.descriptor(), poll_interval)) execution.poll();
  }

  Alarm finished_;
  std::future<void> watching_;
};

}  // namespace

int run_job(const JobRequest& request) {
  const Job job = load_job(request.file);
  const Binding binding = bind_parameters(job, request.assignments);
  check_ready(job, binding.values);
  const std::string repository = locate_repository(request.repository, job.folder);
  const Alarm& stop = stop_on_signals();
  const std::unique_ptr<Runner> runner = make_process_runner({{"SLUICE_REPOSITORY", repository}}, stop);

  std::unique_ptr<Execution> execution;
  try {
    execution = begin_execution(repository, job, binding, request.again);
  } catch (const Refusal& refusal) {
    print_message("frun: " + refusal.describe());
    return 4;
  }

  Display display(job, *execution, request.quiet);
  const Status status = [&] {
    const StopWatch watch(*execution, stop, display);
    return Flow(*execution, *runner, display).run(job, binding.values).status;
  }();
  display.finish(status);
  return status == Status::completed ? 0 : status == Status::stopped ? 3 : 1;
}

}  // namespace filter
