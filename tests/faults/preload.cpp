// Loaded into every process of a job with LD_PRELOAD, so that the product needs no hooks.
//
//   FAULT_COUNTER   a file of eight bytes that the processes count in
//   FAULT_PROGRAM   the program whose calls are counted: each has a point before it, and one after
//   FAULT_POINT     the point, from 1, at which it sends itself the signal FAULT_SIGNAL
//   FAULT_SPACE     in place of those: how many bytes fit into files before the disk is full

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

int64_t setting(const char* name) {
  const char* const text = std::getenv(name);
  return text == nullptr ? -1 : std::strtoll(text, nullptr, 10);
}

std::atomic<int64_t>* map_counter() {
  const char* const path = std::getenv("FAULT_COUNTER");
  const int file = path == nullptr ? -1 : open(path, O_RDWR | O_CLOEXEC);
  void* const memory = mmap(nullptr, sizeof(int64_t), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) std::abort();
  close(file);
  return static_cast<std::atomic<int64_t>*>(memory);
}

bool is_counted() {
  const char* const program = std::getenv("FAULT_PROGRAM");
  return program != nullptr && std::strcmp(program, program_invocation_short_name) == 0;
}

struct Plan {
  std::atomic<int64_t>* counter = map_counter();
  bool counts = is_counted();
  int64_t point = setting("FAULT_POINT");
  int64_t signal = setting("FAULT_SIGNAL");
  int64_t space = setting("FAULT_SPACE");
};

const Plan& plan() {
  static const Plan only;
  return only;
}

void pass_point() {
  if (plan().counts && ++*plan().counter == plan().point) raise(static_cast<int>(plan().signal));
}

template <typename Result, typename... Arguments>
Result call_real(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

template <typename Result, typename... Arguments>
Result between_points(const char* name, Arguments... arguments) {
  pass_point();
  const auto result = call_real<Result>(name, arguments...);
  pass_point();
  return result;
}

// The write that fills the disk is cut short, and all later ones fail.
template <typename... Offset>
ssize_t write_within_space(const char* name, int file, const void* bytes, size_t size, Offset... offset) {
  struct stat status = {};
  if (plan().space >= 0 && file != STDERR_FILENO && size > 0 && fstat(file, &status) == 0 &&
      S_ISREG(status.st_mode)) {
    const int64_t left = plan().space - plan().counter->fetch_add(static_cast<int64_t>(size));
    if (left <= 0) {
      errno = ENOSPC;
      return -1;
    }
    size = std::min(size, static_cast<size_t>(left));
  }
  return call_real<ssize_t>(name, file, bytes, size, offset...);
}

}  // namespace

// The labels give these the C library's names without redeclaring its functions.
int fault_fsync(int file) asm("fsync");
int fault_fdatasync(int file) asm("fdatasync");
int fault_ftruncate(int file, off64_t size) asm("ftruncate64");
int fault_rename(const char* from, const char* to) asm("rename");
int fault_linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) asm("linkat");
int fault_unlink(const char* path) asm("unlink");
ssize_t fault_send(int socket, const void* bytes, size_t size, int flags) asm("send");
ssize_t fault_sendmsg(int socket, const msghdr* message, int flags) asm("sendmsg");
ssize_t fault_write(int file, const void* bytes, size_t size) asm("write");
ssize_t fault_pwrite(int file, const void* bytes, size_t size, off64_t offset) asm("pwrite64");

int fault_fsync(int file) { return between_points<int>("fsync", file); }
int fault_fdatasync(int file) { return between_points<int>("fdatasync", file); }
int fault_ftruncate(int file, off64_t size) { return between_points<int>("ftruncate64", file, size); }
int fault_rename(const char* from, const char* to) { return between_points<int>("rename", from, to); }
int fault_unlink(const char* path) { return between_points<int>("unlink", path); }

int fault_linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) {
  return between_points<int>("linkat", from_folder, from, to_folder, to, flags);
}

ssize_t fault_send(int socket, const void* bytes, size_t size, int flags) {
  return between_points<ssize_t>("send", socket, bytes, size, flags);
}

ssize_t fault_sendmsg(int socket, const msghdr* message, int flags) {
  return between_points<ssize_t>("sendmsg", socket, message, flags);
}

ssize_t fault_write(int file, const void* bytes, size_t size) {
  return write_within_space("write", file, bytes, size);
}

ssize_t fault_pwrite(int file, const void* bytes, size_t size, off64_t offset) {
  return write_within_space("pwrite64", file, bytes, size, offset);
}
