#include "libfilter/formats/sqlite/write_behind.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <map>
#include <string>

namespace filter::sqlite {
namespace {

// Never closed: closing any descriptor of a file drops all the locks that the process has on it.
int lasting_descriptor(const char* path) {
  static std::mutex mutex;
  static std::map<std::string, int> opened;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = opened.try_emplace(path);
  if (is_new) entry->second = open(path, O_RDONLY | O_CLOEXEC);
  return entry->second;
}

}  // namespace

WriteBehind::WriteBehind(const char* path)
    : descriptor_(lasting_descriptor(path)), started_(lseek(descriptor_, 0, SEEK_END)) {}

void WriteBehind::catch_up() {
  constexpr off_t step = 256 << 10;
  const std::lock_guard lock(mutex_);
  // The newest pages are likely to be written again.
  const off_t settled = lseek(descriptor_, 0, SEEK_END) - step;
  if (settled - started_ < step) return;
  sync_file_range(descriptor_, started_, settled - started_, SYNC_FILE_RANGE_WRITE);
  started_ = settled;
}

}  // namespace filter::sqlite
