#pragma once

#include <optional>
#include <string>
#include <vector>

namespace filter {

struct JobRequest {
  std::string file;
  std::vector<std::string> assignments;  // NAME=VALUE
  std::optional<std::string> repository;
  bool again = false;
  bool quiet = false;
};

// Runs a job, or carries it on. Returns the exit status: 0 completed, 1 failed, 3 stopped or 4 refused.
// Throws if the request is wrong, or the repository fails.
int run_job(const JobRequest& request);

}  // namespace filter
