#pragma once

#include <map>
#include <span>
#include <string>

#include "libfilter/record/batch.hpp"
#include "tools/jobs/pipeline_run.hpp"

namespace filter {

// A step's budget of bad records, and the file that they are saved in. A record belongs to the branch of the
// sink that it reached, which is empty for the step's own last sink.
class SkipLedger {
 public:
  // Keeps as many records of each branch as its sink has committed, and takes the others back.
  SkipLedger(SkipPolicy policy, std::map<std::string, uint64_t> committed);

  // For a branch whose records all stay, and are not known by number.
  static constexpr uint64_t all = UINT64_MAX;

  // They are on disk when it returns. Throws the error of the first that is one too many.
  void take(const std::string& branch, std::span<const Reject> rejects);

 private:
  void cut_back(std::map<std::string, uint64_t> committed) const;

  SkipPolicy policy_;
  uint64_t count_ = 0;
  Descriptor file_;
};

}  // namespace filter
