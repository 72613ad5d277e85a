#pragma once

#include <sys/types.h>

#include <mutex>

namespace filter::sqlite {

// Has the disk start on what a load has added to a file, so that its commit has little left to wait for.
// It is only a hint to the system, and cannot fail.
class WriteBehind {
 public:
  explicit WriteBehind(const char* path);

  // Any number of threads at once.
  void catch_up();

 private:
  int descriptor_;
  std::mutex mutex_;
  off_t started_;
};

}  // namespace filter::sqlite
