#include "tools/jobs/steps/signals.hpp"

#include <poll.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>

namespace filter {
namespace {

// Never freed, as a signal may come while the process exits.
const Alarm* stop = nullptr;

void handle(int number) {
  static std::atomic<Clock::rep> first = 0;
  const int saved = errno;
  const Clock::rep now = Clock::now().time_since_epoch().count();
  // `timeout` and others send one request twice: to the process, and to its group.
  if (Clock::rep earlier = 0; !first.compare_exchange_strong(earlier, now) &&
                              Clock::duration(now - earlier) > std::chrono::milliseconds(200)) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  stop->raise();
  errno = saved;
}

}  // namespace

const Alarm& stop_on_signals() {
  stop = new Alarm();
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, handle) == SIG_IGN && number == SIGHUP) std::signal(number, SIG_IGN);
  }
  return *stop;
}

}  // namespace filter
