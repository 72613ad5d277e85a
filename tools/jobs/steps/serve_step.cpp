#include "tools/jobs/steps/serve_step.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <future>

#include "libfilter/process/child.hpp"
#include "tools/jobs/steps/passed_values.hpp"
#include "tools/jobs/steps/signals.hpp"
#include "tools/jobs/steps/step_channel.hpp"
#include "tools/jobs/steps/tasklet.hpp"

namespace filter {
namespace {

StepChannel take_channel(bool launched) {
  StepChannel channel(Descriptor::duplicate(launched ? STDIN_FILENO : 3, "the channel to frun"),
                      Descriptor::duplicate(launched ? STDOUT_FILENO : 3, "the channel to frun"));
  if (launched) {
    const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    if (dup2(nothing.get(), STDIN_FILENO) < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
      fail_errno("cannot set up the standard streams");
  } else {
    close(3);
  }
  return channel;
}

std::optional<Task> await_task(StepChannel& channel, const Alarm& stop) {
  std::optional<Task> task;
  while (!task && channel.descriptor() >= 0) {
    stop.await_input(channel.descriptor(), std::nullopt);
    for (const Message& message : channel.receive()) {
      if (message.kind == Message::Kind::task) task = to_task(message);
      if (message.kind == Message::Kind::stop) stop.raise();
    }
  }
  return task;
}

// Until `finished` is raised.
void heed(StepChannel& channel, const Alarm& stop, const Alarm& go, const Alarm& finished,
          const PassedValues& passed) {
  try {
    while (channel.descriptor() >= 0) {
      finished.await_input(channel.descriptor(), std::nullopt);
      for (const Message& message : channel.receive())
        (message.kind == Message::Kind::go ? go : stop).raise();
    }
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception&) {
    print_message("frun: " + current_error().describe());
  }
  // The run is gone and its lock is free, so a restart may begin at any moment. There is no time to be
  // gentle.
  signal_family(getpid(), SIGKILL);
  passed.remove();
  _exit(1);
}

void enter(const Surroundings& where) {
  if (chdir(where.folder.c_str()) != 0) fail_errno("cannot enter", where.folder);
  setenv("PWD", where.folder.c_str(), 1);
  for (const auto& [name, value] : where.variables) setenv(name.c_str(), value.c_str(), 1);
}

PipelineOutcome run_chunks(Task task, const Alarm& stop, const Alarm& go, const StepChannel& channel) {
  if (task.visit.skip) task.visit.skip->rejects = expand_path(task.visit.skip->rejects, from_environment);
  return run_pipeline({.text = task.text, .placement = task.placement, .visit = task.visit}, stop,
                      [&](const Standing& standing) {
                        channel.send(to_message(standing));
                        // Nothing is written until frun has recorded where, and has agreed.
                        while (!is_readable(go.descriptor(), std::chrono::hours(1))) {
                        }
                      });
}

TaskResult perform(Task task, const Alarm& stop, StepChannel& channel) {
  const PassedValues passed;
  task.surroundings.variables["SLUICE_OUTPUT"] = passed.path();
  enter(task.surroundings);

  const Alarm go;
  const Alarm finished;
  const std::future<void> heeding =
      std::async(std::launch::async, [&] { heed(channel, stop, go, finished, passed); });
  TaskResult result;
  try {
    result = task.kind == Step::Kind::run ? TaskResult{run_chunks(task, stop, go, channel)}
                                          : run_tasklet(task, stop);
  } catch (const std::exception&) {
    result.outcome.failure = current_error();
  }
  finished.raise();
  heeding.wait();
  signal_family(getpid(), SIGKILL);
  try {
    result.passed = passed.read();
  } catch (const Error& error) {
    if (!result.outcome.failure && !result.outcome.stopped) result.outcome.failure = error;
  }
  return result;
}

}  // namespace

int serve_step(bool launched) {
  // It fails only if we lead a group already, which does as well.
  setsid();
  try {
    const Alarm& stop = stop_on_signals();
    StepChannel channel = take_channel(launched);
    channel.send(ready_message());
    const std::optional<Task> task = await_task(channel, stop);
    if (!task) return 1;
    try {
      channel.send(to_message(perform(*task, stop, channel)));
    } catch (const std::exception&) {
      channel.send(to_message(TaskResult{.outcome = {.failure = current_error()}}));
    }
    return 0;
  } catch (const Cancelled&) {
    return 1;
  } catch (const std::exception&) {
    print_message("frun: " + current_error().describe());
    return 1;
  }
}

}  // namespace filter
