#pragma once

#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// A name that no record has is an error, so a filter that resumes must know of the records before the mark.
// This keeps the names of all their fields: a mended expression may use one that the old one did not.
class Census {
 public:
  // A field that the filter reads.
  void watch(const Field& field) { fields_.push_back(field); }
  void watch(const std::vector<Field>& fields) {
    fields_.insert(fields_.end(), fields.begin(), fields.end());
  }

  // Any number of threads at once.
  void note(const Batch& batch);

  void save(State& state);
  // Returns a batch with the names, and no records.
  Batch restore(const State& state);

 private:
  std::vector<Field> fields_;

  std::mutex mutex_;  // guards the three below
  std::unordered_set<std::string> names_;
  size_t bytes_ = 0;
  bool alike_ = true;  // every record had them all
};

// For the restore() of a filter that needs its whole input: throws if the tool passed a mark on before it was
// changed to that.
void refuse_to_resume(const State& state, std::string_view what);

}  // namespace filter
