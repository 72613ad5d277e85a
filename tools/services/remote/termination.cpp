#include "tools/services/remote/termination.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "libfilter/process/pipeline.hpp"

namespace filter::remote {
namespace {

// Never closed, as a signal may be on its way.
const Pipe* signals = nullptr;

void pass_on(int number) {
  const int saved = errno;
  const auto byte = static_cast<char>(number);
  [[maybe_unused]] const ssize_t written = write(signals->writer.get(), &byte, 1);
  errno = saved;
}

void handle_with(void (*handler)(int)) {
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) {
    if (std::signal(number, handler) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

}  // namespace

TerminationWatch::TerminationWatch(std::function<void(int)> handler) {
  if (signals == nullptr) signals = new Pipe;
  thread_ = std::thread([this, handler = std::move(handler)] {
    try {
      for (char number = 0; ending_.await_input(signals->reader.get(), {});) {
        if (read(signals->reader.get(), &number, 1) == 1) handler(number);
      }
    } catch (const Cancelled&) {
      return;
    }
  });
  handle_with(pass_on);
}

TerminationWatch::~TerminationWatch() {
  handle_with(SIG_DFL);
  ending_.raise();
  thread_.join();
}

}  // namespace filter::remote
