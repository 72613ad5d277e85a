#include "tools/jobs/steps/step_process.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "libfilter/base/unicode.hpp"
#include "libfilter/process/channel.hpp"
#include "libfilter/process/pipeline.hpp"
#include "tools/jobs/steps/signals.hpp"
#include "tools/jobs/steps/step_channel.hpp"
#include "tools/jobs/steps/tasklet.hpp"

namespace filter {
namespace {

namespace fs = std::filesystem;

class StepProcess {
 public:
  explicit StepProcess(const Task& task) : task_(task) {
    // SIGTERM lets a launcher give its allocation back.
    Launch launch = {.folder = task.surroundings.folder, .own_session = true, .death_signal = SIGTERM};
    if (task.launcher.empty()) {
      start_here(launch);
    } else {
      start_launcher(launch);
    }
  }

  ~StepProcess() {
    channel_.reset();
    if (child_->descriptor() >= 0) end();
  }

  TaskResult run(const Alarm& stop, const std::function<void(const Standing&)>& report) {
    Deadline deadline;
    while (!result_ && channel_->descriptor() >= 0 && (!deadline || Clock::now() < *deadline)) {
      std::array<pollfd, 3> watched = {{{channel_->descriptor(), POLLIN, 0},
                                        {child_->descriptor(), POLLIN, 0},
                                        {task_.heeds_stop && !deadline ? stop.descriptor() : -1, POLLIN, 0}}};
      poll(watched.data(), watched.size(), deadline ? 100 : -1);
      if (watched[2].revents != 0) {
        // A launcher may still be waiting for a place.
        if (!is_ready_) return {.outcome = {.stopped = true}};
        channel_->send({Message::Kind::stop});
        deadline = Clock::now() + 2 * stop_grace;
      }
      if (watched[1].revents != 0 && !is_readable(channel_->descriptor())) break;
      if (watched[0].revents != 0) receive(report);
    }

    channel_.reset();
    const Exit exit = end();
    if (result_ && (!result_->outcome.stopped || deadline)) return *result_;
    if (deadline) return {.outcome = {.stopped = true}};
    // Somebody has cancelled it, or its machine has gone. It can be carried on.
    if (result_) fail(ErrorClass::transient, "it was stopped by a signal");
    fail(is_ready_ ? ErrorClass::transient : ErrorClass::command, "{} {} before the step had {}",
         task_.launcher.empty() ? "its process" : "the launcher", exit.describe(),
         is_ready_ ? "ended" : "begun");
  }

 private:
  void start_here(Launch& launch) {
    const auto [ours, theirs] = Channel::make_pair();
    channel_.emplace(Descriptor::duplicate(ours.descriptor(), "a socket"),
                     Descriptor::duplicate(ours.descriptor(), "a socket"));
    launch.path = own_path();
    launch.words = {"frun", std::string(step_argument)};
    launch.streams = {STDIN_FILENO, STDOUT_FILENO};
    launch.control = theirs.descriptor();
    child_.emplace(launch);
  }

  void start_launcher(Launch& launch) {
    launch.words = outline_pipeline(task_.launcher, variables_of(task_.surroundings)).commands[0];
    const std::string& program = launch.words[0];
    launch.path =
        find_program(program.find('/') != std::string::npos ? (fs::path(launch.folder) / program).string()
                                                            : program)
            .path;
    launch.words.push_back(own_path());
    launch.words.emplace_back(launched_step_argument);
    for (const auto& [name, value] : task_.surroundings.variables)
      launch.settings.push_back(fmt::format("{}={}", name, value));
    Pipe down;
    Pipe up;
    launch.streams = {down.reader.get(), up.writer.get()};
    channel_.emplace(std::move(up.reader), std::move(down.writer));
    child_.emplace(launch);
  }

  // Asked once, as the link changes if the file is replaced.
  static const std::string& own_path() {
    static const std::string path = fs::read_symlink("/proc/self/exe");
    return path;
  }

  void receive(const std::function<void(const Standing&)>& report) {
    std::optional<Message> latest;
    for (Message& message : channel_->receive()) {
      if (message.kind == Message::Kind::ready) greet(message);
      if (message.kind == Message::Kind::result) result_ = to_result(message);
      if (message.kind == Message::Kind::standing) latest = std::move(message);
    }
    if (!latest) return;
    report(to_standing(*latest));
    if (!std::exchange(has_reported_, true)) channel_->send({Message::Kind::go});
  }

  // The task is sent only now, so that a child that begins after this run has gone does nothing.
  void greet(const Message& ready) {
    if (std::exchange(is_ready_, true))
      fail_usage("the launcher has started its command twice; for srun, give -n1");
    if (ready.bytes != ready_message().bytes)
      fail_usage("the step has found frun {}, and this is {}", printable(ready.bytes), ready_message().bytes);
    channel_->send(to_message(task_));
  }

  // The channel is closed, which ends the child.
  Exit end() {
    if (!is_ready_ && !is_readable(child_->descriptor(), std::chrono::milliseconds(100)))
      signal_family(child_->id(), SIGTERM);
    is_readable(child_->descriptor(), stop_grace);
    // A child that has sent its result has seen to its own.
    if (!result_ || !task_.launcher.empty()) signal_family(child_->id(), SIGKILL);
    child_->signal(SIGKILL);
    return child_->wait();
  }

  const Task& task_;
  std::optional<StepChannel> channel_;
  std::optional<Child> child_;
  bool is_ready_ = false;
  bool has_reported_ = false;
  std::optional<TaskResult> result_;
};

}  // namespace

TaskResult run_in_step_process(const Task& task, const Alarm& stop,
                               const std::function<void(const Standing&)>& report) {
  return StepProcess(task).run(stop, report);
}

Variables variables_of(const Surroundings& where) {
  return [&where](const std::string& name) {
    const auto found = where.variables.find(name);
    return found != where.variables.end() ? found->second : from_environment(name);
  };
}

}  // namespace filter
