#include "tools/jobs/steps/tasklet.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "libfilter/base/unicode.hpp"
#include "libfilter/io/output.hpp"
#include "libfilter/process/child.hpp"
#include "libfilter/process/pipeline.hpp"
#include "tools/jobs/steps/signals.hpp"

namespace filter {
namespace {

constexpr size_t longest_decision = 1000;

// Kills this process's group if this process dies first. frun would see to that, unless it is killed as well,
// as by name.
class Undertaker {
  Pipe lifeline_;
  Child waiting_ = Child({.path = "/bin/sh",
                          .words = {"sh", "-c", fmt::format("read -r _; kill -s KILL -- -{} 2>&-", getpid())},
                          .streams = {lifeline_.reader.get(), STDOUT_FILENO},
                          .own_session = true,
                          .death_signal = 0});
};

// The shell ends at once, while its children may still be tidying up.
void stop_family(Child& shell) {
  // A process counts until it has been waited for, and a container's first process may never do that.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  signal_family(getpid(), SIGTERM);
  const Clock::time_point deadline = Clock::now() + stop_grace;
  if (!is_readable(shell.descriptor(), stop_grace)) return;
  shell.wait();
  while (Clock::now() < deadline) {
    while (waitpid(-1, nullptr, WNOHANG) > 0) {
    }
    if (signal_family(getpid(), 0) == 0) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

std::string read_decision(const TemporaryFile& file) {
  std::string text(longest_decision + 1, '\0');
  text.resize(read_at(file.descriptor.get(), text, 0, file.name));
  text = text.substr(0, text.find('\n'));
  if (text.size() > longest_decision)
    fail(ErrorClass::command, "the decision's first line is over {} bytes, which is the limit",
         longest_decision);
  if (trim(text).empty()) fail(ErrorClass::command, "the decision printed no status on its first line");
  return printable(trim(text));
}

}  // namespace

TaskResult run_tasklet(const Task& task, const Alarm& stop) {
  std::optional<TemporaryFile> printed;
  if (task.kind == Step::Kind::decide) printed.emplace();
  const Undertaker undertaker;
  Child shell({"/bin/sh",
               {"sh", "-c", "--", task.text},
               {STDIN_FILENO, printed ? printed->descriptor.get() : STDOUT_FILENO}});
  try {
    stop.await_input(shell.descriptor(), std::nullopt);
  } catch (const Cancelled&) {
    if (!is_readable(shell.descriptor())) {
      stop_family(shell);
      return {.outcome = {.stopped = true}};
    }
  }
  const Exit exit = shell.wait();
  if (!exit.is_success()) fail(exit.kind(), "the command {}", exit.describe());
  return {.decided = printed ? read_decision(*printed) : ""};
}

}  // namespace filter
