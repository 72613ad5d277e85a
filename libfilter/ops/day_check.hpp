#pragma once

// A day that can be read two ways keeps its spelling as its key. That is sound until it meets days that are
// settled: it would match none of them. So a stage refuses a key field that has both.

#include <atomic>
#include <span>
#include <string>
#include <vector>

#include "libfilter/record/batch.hpp"

namespace filter {

inline bool is_iso_day(std::string_view text) {
  return text.size() == 10 && text[4] == '-' && text[7] == '-';
}

// The days among the keys of one batch.
class Days {
 public:
  // `values` are those of `rows` in one column of the key. Rows come in ascending order.
  void look_at(const Cells& cells, size_t column, std::span<const uint32_t> rows, const Value* values);

 private:
  friend class DayCheck;

  // The first day of its kind in a column.
  struct Sighting {
    uint32_t row;
    uint64_t bit;
    Cells cells;
  };

  std::vector<Sighting> sightings_;
  uint64_t bits_ = 0;  // two for each column: open, settled
};

// The days among all the keys of a stage.
class DayCheck {
 public:
  // Whether admit() is needed. Any thread may ask.
  bool is_news(const Days& days) const { return (days.bits_ & ~bits_) != 0; }

  // In record order. Throws at the first day that is of the other kind than those before it.
  void admit(Days days, const Batch& batch);

  uint64_t state() const { return bits_; }
  void restore(uint64_t state) { bits_ |= state; }

 private:
  std::atomic<uint64_t> bits_ = 0;
};

}  // namespace filter
