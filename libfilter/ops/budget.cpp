#include "libfilter/ops/budget.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

// The tightest limit of our group and those above it, in either version of the interface.
size_t control_group_limit() {
  size_t limit = SIZE_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    for (std::string path = line.substr(line.find(":/") + 1);; path.resize(path.rfind('/'))) {
      std::ifstream file(unified ? "/sys/fs/cgroup" + path + "/memory.max"
                                 : "/sys/fs/cgroup/memory" + path + "/memory.limit_in_bytes");
      if (size_t bytes = 0; file >> bytes) limit = std::min(limit, bytes);
      if (path.find('/') == std::string::npos) break;
    }
  }
  return limit;
}

}  // namespace

size_t default_memory() {
  if (const char* const setting = std::getenv("SLUICE_MEMORY"); setting != nullptr && *setting != '\0') {
    const std::string_view text = setting;
    size_t bytes = 0;
    if (std::from_chars(text.begin(), text.end(), bytes).ptr != text.end() || bytes == 0)
      fail_usage("SLUICE_MEMORY must be a number of bytes, not {}", in_quotes(text));
    return std::max<size_t>(bytes, 1 << 20);
  }
  size_t limit =
      std::min(control_group_limit(), static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)));
  for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit most = {}; getrlimit(resource, &most) == 0) limit = std::min<size_t>(limit, most.rlim_cur);
  }
  return limit / 4;
}

}  // namespace filter
