#include <fnmatch.h>

#include <algorithm>

#include "tools/jobs/job.hpp"

namespace filter {

bool matches(std::string_view pattern, const std::string& exit_status) {
  if (exit_status == "FAILED") return pattern == exit_status;
  std::string escaped;
  for (const char c : pattern) {
    if (c == '[' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return fnmatch(escaped.c_str(), exit_status.c_str(), 0) == 0;
}

std::optional<Target> Step::target_for(const std::string& exit_status) const {
  const auto found =
      std::ranges::find_if(on, [&](const Transition& way) { return matches(way.pattern, exit_status); });
  if (found != on.end()) return found->target;
  return exit_status == "FAILED" ? std::nullopt : next;
}

}  // namespace filter
