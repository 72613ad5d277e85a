#pragma once

// Which column suits some values, and what a value becomes in a given column.

#include <cstdint>
#include <span>

#include "libfilter/record/column.hpp"

namespace filter {

// What a database's column does with a value.
enum class Holds : uint8_t {
  text,      // keeps its characters
  anything,  // keeps a 64-bit integer, a double or text as what it is
  integer,   // makes a number of it: a 64-bit integer, or where that fails, a double
  real,      // makes a double of it
  exact,     // makes a decimal of it, of any length
  date,      // makes a date of it, dropping any time of day
  time,      // makes a time of it
};

// The kinds of value that a field has had.
class Fit {
 public:
  enum Seen : uint16_t {
    small_integer = 1,  // that a double holds too
    large_integer = 2,  // up to 64 bits
    short_decimal = 4,  // that a double gives back
    long_number = 8,    // that only a decimal type or text can hold
    real = 16,
    boolean = 32,
    date = 64,
    time = 128,  // to the microsecond
    nested = 256,
    text = 512,
  };

  // For values that were not looked at.
  static Fit unknown() {
    Fit fit;
    fit.seen_ = text;
    return fit;
  }

  void add(const Cells& cells, std::span<const uint32_t> rows);
  void add(Fit other) { seen_ |= other.seen_; }

  unsigned kinds() const { return seen_; }
  bool is_empty() const { return seen_ == 0; }
  // Whether there were values, and all were of these kinds.
  bool is_only(unsigned kinds) const { return seen_ != 0 && (seen_ & ~kinds) == 0; }

 private:
  unsigned seen_ = 0;
};

// What to send to a column for a field's value, or a fault if the column would change it. A number comes out
// as a whole decimal or a real, except for exact columns, which get its spelling. A text column gets only
// text or null.
Value value_for(Holds column, Value value, Arena& arena);

}  // namespace filter
