#pragma once

#include <string>

#include "tools/jobs/job.hpp"

namespace filter {

// The file $SLUICE_OUTPUT, to which a step appends name=value lines.
class PassedValues {
 public:
  PassedValues();
  PassedValues(const PassedValues&) = delete;
  PassedValues& operator=(const PassedValues&) = delete;
  ~PassedValues() { remove(); }

  const std::string& path() const { return path_; }
  Values read() const;
  void remove() const;

 private:
  std::string path_;
};

}  // namespace filter
