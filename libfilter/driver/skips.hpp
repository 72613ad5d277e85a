#pragma once

#include <cstdint>
#include <optional>
#include <set>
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

  // Stands for a step's budget, which is kept where the step is run, for bad records of these classes.
  explicit Skips(std::set<ErrorClass> classes) : classes_(std::move(classes)) {}

  bool is_own() const { return !classes_; }
  bool covers(ErrorClass kind) const { return !classes_ || classes_->contains(kind); }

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
  std::optional<std::set<ErrorClass>> classes_;
  std::string stage_;
  uint64_t limit_ = 0;
  std::string path_;
  Descriptor file_;
  std::string pending_;
  uint64_t count_ = 0;
  std::string first_;
};

// A line of a file of rejects, with its line end. `branch` comes first, if there is one.
std::string reject_line(const Reject& reject, std::string_view branch = {});

// The error for a bad record that is one too many. `limit` completes "more than ... allows".
Error one_too_many(const Error& error, std::string_view limit);

}  // namespace filter
