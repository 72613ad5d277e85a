#pragma once

#include <optional>
#include <string>
#include <vector>

namespace filter {

struct ScheduleRequest {
  std::string file;
  std::string when;
  std::vector<std::string> assignments;
  std::optional<std::string> repository;  // as in the option
  std::optional<std::string> name;        // of the units
  std::optional<std::string> folder;      // where to write the units, if they are not to be printed
};

// Returns what to print: a crontab line, the units, or how to enable those that it has written.
std::string schedule(const ScheduleRequest& request);

}  // namespace filter
