#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "libfilter/record/batch.hpp"

namespace filter {

// A field as the user named it. It is found by its exact name, or else by the only one that differs in case.
// Any number of threads may look it up at once, and copies share what they have learnt.
class Field {
 public:
  explicit Field(std::string name);

  const std::string& name() const { return name_; }

  // The columns that stand for it, the exact one first. There are several only where records differ in
  // how they spell it.
  std::vector<uint32_t> positions(const Batch& batch) const;

  // Nothing if the batch lacks it. Throws if a record has several that differ in case, and not the exact one.
  std::optional<Cells> find(Batch& batch) const;

  // Throws if the batch lacks it and no later one can have it; nulls if one can.
  Cells require(Batch& batch) const;

  // The same check, for a caller that has found no positions().
  void note_missing(const Batch& batch) const;

  // Throws if there were records, and none had the field. Call it at the end of the stream.
  void check_seen() const;

  // Whether check_seen() would throw.
  bool is_missed() const;
  // Notes that there were records, with these fields.
  void note_others(const Batch& batch) const;

  bool was_seen() const { return memory_->seen; }
  void note_seen() const { memory_->seen = true; }
  [[noreturn]] void fail_unknown(const std::vector<std::string>& known) const;

 private:
  struct Memory {
    std::atomic<bool> seen = false;
    std::mutex mutex;
    std::set<std::string> others;  // for a suggestion
  };

  std::string name_;
  std::string folded_;
  std::shared_ptr<Memory> memory_ = std::make_shared<Memory>();
};

// Parses a comma-separated list of names.
std::vector<Field> parse_fields(std::string_view list);

// Names are trimmed, and an empty or repeated one gets a free one: c4, x_2.
void make_names_distinct(std::vector<std::string>& names);

}  // namespace filter
