#pragma once

#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "libfilter/record/batch.hpp"

namespace filter {

// One list of files for the places of records from many batches.
class FileTable {
 public:
  // The places of one batch's rows, as in Origin::of_row, in terms of the table.
  class Places {
   public:
    uint64_t operator()(uint32_t row) const {
      const uint64_t place = origin_->packed(row);
      const size_t file = place >> Origin::line_bits;
      return file < shifts_.size() ? place + shifts_[file] : nowhere;
    }

   private:
    friend class FileTable;
    const Origin* origin_ = nullptr;
    std::vector<uint64_t> shifts_;
  };

  static constexpr uint64_t nowhere = UINT64_MAX;

  // Any number of threads at once.
  Places places(const Batch& batch) {
    const std::lock_guard lock(mutex_);
    Places result;
    result.origin_ = &batch.origin;
    for (const std::string& file : batch.origin.files) {
      const auto [entry, is_new] = numbers_.try_emplace(file, files_.size());
      if (is_new) files_.push_back(file);
      result.shifts_.push_back((entry->second - result.shifts_.size()) << Origin::line_bits);
    }
    return result;
  }

  // Once no more places are being asked for.
  const std::vector<std::string>& files() const { return files_; }

 private:
  std::mutex mutex_;
  std::vector<std::string> files_;
  std::unordered_map<std::string, uint64_t> numbers_;
};

}  // namespace filter
