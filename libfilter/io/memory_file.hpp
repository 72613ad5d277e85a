#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <string>
#include <string_view>

#include "libfilter/base/error.hpp"
#include "libfilter/io/descriptor.hpp"

namespace filter {

// A file without a name or a disk, positioned at its start.
inline Descriptor make_memory_file(std::string_view content = {}) {
  Descriptor file(memfd_create("sluice", MFD_CLOEXEC));
  if (!file) fail_errno("cannot make a file in memory");
  write_all(file.get(), content, "a file in memory");
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

inline std::string read_memory_file(const Descriptor& file) {
  std::string content(static_cast<size_t>(lseek(file.get(), 0, SEEK_END)), '\0');
  content.resize(read_at(file.get(), content, 0, "a file in memory"));
  return content;
}

}  // namespace filter
