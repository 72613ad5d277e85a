#pragma once

#include "libfilter/expr/functions/arithmetic.hpp"

namespace filter {

class WireReader;
class WireWriter;

// A running total with the rules of +, which needs no arena.
class Sum {
 public:
  void add(Value number) {
    if (count_++ == 0 && number.is(Kind::decimal)) scale_ = static_cast<int16_t>(number.scale());
    // 2^32 additions of 64 bits each stay far inside 38 digits; the slow way checks every 2^32nd.
    if (number.is(Kind::decimal) && number.scale() == scale_ && static_cast<uint32_t>(count_) != 0 &&
        !wide_) {
      units_ += number.units();
    } else {
      add_otherwise(number);
    }
  }

  void merge(const Sum& other, Arena& arena);

  uint64_t count() const { return count_; }
  Value total(Arena& arena) const;
  // Null if nothing was added.
  Value mean(Arena& arena) const;

  void save(WireWriter& wire) const;
  void restore(WireReader& wire);

 private:
  static constexpr int16_t inexact = -1;

  void add_otherwise(Value number);

  union {
    Int128 units_ = 0;
    double real_;  // if the scale is `inexact`
  };
  uint64_t count_ = 0;
  int16_t scale_ = 0;
  bool wide_ = false;  // near enough to the limit that every addition must be checked
};

}  // namespace filter
