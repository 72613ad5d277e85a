#include "libfilter/io/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "libfilter/base/error.hpp"

namespace filter {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor Descriptor::duplicate(int number, std::string_view name) {
  Descriptor copy(fcntl(number, F_DUPFD_CLOEXEC, 3));
  if (!copy) fail_errno("cannot use", name);
  return copy;
}

bool is_pipe_or_socket(int descriptor) {
  struct stat status = {};
  return fstat(descriptor, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

bool is_readable(int descriptor, std::chrono::milliseconds time) {
  const Clock::time_point deadline = Clock::now() + time;
  pollfd watched = {descriptor, POLLIN, 0};
  while (true) {
    const int ready = poll(&watched, 1, static_cast<int>(time.count()));
    if (ready >= 0 || errno != EINTR) return ready > 0;
    time = std::max(std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()), {});
  }
}

void widen_pipe(int descriptor) { fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }

bool write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EPIPE || errno == ECONNRESET) {
      return false;
    } else if (errno == EAGAIN) {
      // Whoever opened the descriptor left it non-blocking.
      pollfd wanted = {descriptor, POLLOUT, 0};
      poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      fail_errno("cannot write", name);
    }
  }
  return true;
}

void write_last_words(int descriptor, std::string_view bytes) noexcept {
  try {
    write_all(descriptor, bytes, "");
  } catch (const std::exception&) {
    return;
  }
}

size_t read_at(int descriptor, std::span<char> into, uint64_t offset, std::string_view name) {
  size_t done = 0;
  while (done < into.size()) {
    const ssize_t got = pread(descriptor, &into[done], into.size() - done, static_cast<off_t>(offset + done));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail_errno("cannot read", name);
    if (got > 0) done += static_cast<size_t>(got);
  }
  return done;
}

Alarm::Alarm() : event_(eventfd(0, EFD_CLOEXEC)) {
  if (!event_) fail_errno("cannot make an event descriptor");
}

void Alarm::raise() const { eventfd_write(event_.get(), 1); }

bool Alarm::await_input(int descriptor, Deadline deadline) const {
  std::array<pollfd, 2> watched = {{{descriptor, POLLIN, 0}, {event_.get(), POLLIN, 0}}};
  while (true) {
    int64_t timeout = -1;
    if (deadline) {
      timeout = std::max<int64_t>(
          0, std::chrono::ceil<std::chrono::milliseconds>(*deadline - Clock::now()).count());
    }
    const int ready = poll(watched.data(), watched.size(), static_cast<int>(timeout));
    if (watched[1].revents != 0) throw Cancelled();
    if (ready >= 0) return ready > 0;
    if (errno != EINTR) fail_errno("cannot wait for input");
  }
}

}  // namespace filter
