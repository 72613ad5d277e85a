#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "libfilter/record/batch.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// What the stages from some point on will look at. An earlier stage may save work by it, but need not, and
// may learn of it at any time: no record and no message depends on that.
struct Demand {
  // By folded name. A field is true if it would be an error for the input to lack it.
  using Fields = std::map<std::string, bool>;

  std::optional<Fields> fields;   // nothing for all
  uint64_t records = UINT64_MAX;  // from the start

  // For a stage whose output has nothing of its input but what it reads.
  static Demand of_no_fields() { return {Fields()}; }

  bool is_everything() const { return !fields && records == UINT64_MAX; }

  // For a stage that reads the field.
  void add(const Field& field, bool required = true);
  void add(const std::vector<Field>& required);
  // For a stage that sets the field, so that its input need not have it.
  void supply(const Field& field);

  // Drops the columns that nobody will look at, and returns true. A batch that lacks a required field stays
  // whole, as the message about that lists the others.
  bool trim(Batch& batch) const;
};

// The latest demand on a stage, which comes on another thread than its batches.
class LatestDemand {
 public:
  void set(std::shared_ptr<const Demand> demand) {
    const std::lock_guard lock(mutex_);
    demand_ = std::move(demand);
  }
  void set(const Demand& demand) { set(std::make_shared<const Demand>(demand)); }

  std::shared_ptr<const Demand> get() const {
    const std::lock_guard lock(mutex_);
    return demand_;
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Demand> demand_ = std::make_shared<const Demand>();
};

}  // namespace filter
