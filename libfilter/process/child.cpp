// The only file that includes Boost.Process.

#include "libfilter/process/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <set>

// Before 1.86, Process leaves the first two for its user to include, and can do without Boost.Filesystem.
#include <boost/asio/io_context.hpp>
#include <boost/optional.hpp>
#include <boost/version.hpp>
#if BOOST_VERSION < 108600
#define BOOST_PROCESS_USE_STD_FS 1
#endif
#include <boost/process/v2/posix/vfork_launcher.hpp>
#include <boost/process/v2/process.hpp>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

namespace bp = boost::process::v2;

// Boost's own ways to pass descriptors crash in 1.81, or leave others open.
struct Preparation {
  // Runs between vfork and exec, in our memory, where only system calls are safe.
  template <typename Launcher, typename... Rest>
  bp::error_code on_exec_setup(Launcher& /*launcher*/, Rest&&... /*rest*/) const {
    for (int number = 1; number < NSIG; ++number) {
      if (std::signal(number, SIG_DFL) == SIG_IGN && number == SIGHUP) std::signal(number, SIG_IGN);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (prctl(PR_SET_PDEATHSIG, launch.death_signal) != 0 || getppid() != parent) _exit(1);

    if ((launch.own_session && setsid() < 0) ||
        (!launch.folder.empty() && chdir(launch.folder.c_str()) != 0) ||
        dup2(input.get(), STDIN_FILENO) < 0 || dup2(output.get(), STDOUT_FILENO) < 0 ||
        (errors && dup2(errors.get(), STDERR_FILENO) < 0))
      return {errno, boost::system::system_category()};
    // Not closed yet, as the control socket is among them.
    if (close_range(3, ~0U, CLOSE_RANGE_CLOEXEC) != 0) {
      for (int number = 3; number < 1024; ++number) fcntl(number, F_SETFD, FD_CLOEXEC);
    }
    if (control && (dup2(control.get(), 3) < 0 || fcntl(3, F_SETFD, 0) < 0))
      return {errno, boost::system::system_category()};
    return {};
  }

  // The launcher would call exit(), and so run the parent's exit handlers.
  template <typename Launcher, typename... Rest>
  void on_exec_error(Launcher& /*launcher*/, Rest&&... /*rest*/) const {
    _exit(127);
  }

  const Launch& launch;
  // Copies above 2, so that no dup2() undoes another.
  Descriptor input;
  Descriptor output;
  Descriptor control;
  Descriptor errors;
  pid_t parent = getpid();
};

std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), &std::string::c_str);
  return pointers;
}

std::vector<const char*> environment_with(const std::vector<std::string>& settings) {
  std::vector<const char*> entries = pointers_to(settings);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    if (std::ranges::none_of(settings, [&](const std::string& setting) { return setting.starts_with(name); }))
      entries.push_back(*entry);
  }
  entries.push_back(nullptr);
  return entries;
}

}  // namespace

ErrorClass Exit::kind() const { return status == EX_TEMPFAIL ? ErrorClass::transient : ErrorClass::command; }

std::string Exit::describe() const {
  if (signal == 0) return fmt::format("exited with status {}", status);
  return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
}

Child::Child(const Launch& launch) {
  // If we were started with it ignored, the system would throw every exit status away.
  struct sigaction inherited = {};
  sigaction(SIGCHLD, nullptr, &inherited);
  if (inherited.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);

  std::vector<const char*> words = pointers_to(launch.words);
  words.push_back(nullptr);
  const std::vector<const char*> environment = environment_with(launch.settings);
  const auto copy_of = [](int number) {
    return number < 0 ? Descriptor() : Descriptor::duplicate(number, "a program's stream");
  };
  Preparation preparation = {launch, copy_of(launch.streams[0]), copy_of(launch.streams[1]),
                             copy_of(launch.control), copy_of(launch.errors)};

  boost::asio::io_context context;
  // Copying our page tables would take longer than a small tool runs.
  bp::posix::vfork_launcher launcher;
  launcher.env = environment.data();
  // Newer launchers close every descriptor that is not listed.
  if (launch.control >= 0) launcher.fd_whitelist.push_back(3);
  bp::error_code error;
  // No handler of ours may run in the child.
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &usual);
  auto process =
      launcher(context.get_executor(), error, bp::filesystem::path(launch.path), words.data(), preparation);
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  if (!error) {
    // Boost's waiting needs an event loop for each child, or else blocks.
    ending_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, process.id(), 0)));
    if (!ending_) fail_errno("cannot watch", launch.words[0]);
    id_ = process.detach().id();
    return;
  }
  if (launcher.pid > 0) waitpid(launcher.pid, nullptr, 0);
  fail(ErrorClass::system, "cannot run {}: {}", printable(launch.words[0]), error.message());
}

Child::~Child() {
  if (!ending_) return;
  signal(SIGKILL);
  wait();
}

void Child::signal(int number) const {
  if (ending_) kill(id_, number);
}

Exit Child::wait() {
  int status = 0;
  pid_t outcome = waitpid(id_, &status, 0);
  while (outcome < 0 && errno == EINTR) outcome = waitpid(id_, &status, 0);
  ending_ = {};
  // A status that somebody else has taken is not known to be good.
  if (outcome < 0) return {.status = 255};
  return WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)} : Exit{.status = WEXITSTATUS(status)};
}

size_t signal_family(int leader, int number) {
  // One signal to the group would miss programs such as `timeout`, which make a group of their own.
  const bool is_fatal = number == SIGKILL;
  std::set<int> family;
  size_t before = 0;
  do {
    before = family.size();
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", error)) {
      const std::string name = entry.path().filename();
      int id = 0;
      std::from_chars(name.data(), name.data() + name.size(), id);
      if (id > 0 && id != getpid() && (getsid(id) == leader || getpgid(id) == leader) &&
          family.insert(id).second && is_fatal)
        kill(id, SIGSTOP);
    }
  } while (is_fatal && family.size() > before);
  for (const int id : family) kill(id, number);
  return family.size();
}

}  // namespace filter
