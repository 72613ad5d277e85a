#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "libfilter/io/descriptor.hpp"
#include "libfilter/record/batch.hpp"

namespace filter {

// An allowance of bad records, and the file that they are saved in. One thread at a time.
class Skips {
 public:
  // `path` may be empty.
  Skips(std::string stage, uint64_t limit, std::string path)
      : stage_(std::move(stage)), limit_(limit), path_(std::move(path)) {}

  // Throws if the file for the rejects is one of these.
  void refuse_to_overwrite(std::span<const std::string> paths) const;

  // Starts the file afresh, unless an earlier stage of the pipeline has: `begun` lists those, and gains this
  // one.
  void begin(std::vector<std::string>& begun);

  // Counts and saves a bad record. Throws its error if the allowance is used up.
  void take(const Reject& reject);

  void flush();

  // Tells the user how many were skipped, if any were.
  void report() const;

 private:
  std::string stage_;
  uint64_t limit_;
  std::string path_;
  Descriptor file_;
  std::string pending_;
  uint64_t count_ = 0;
  std::string first_;
};

}  // namespace filter
