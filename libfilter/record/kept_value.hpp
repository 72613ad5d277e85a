#pragma once

#include <string>

#include "libfilter/record/column.hpp"

namespace filter {

// A value that owns its characters, for state that outlives a batch.
class KeptValue {
 public:
  KeptValue() = default;
  explicit KeptValue(Value value) { set(value); }

  void set(Value value) {
    if (value.has_chars()) {
      tagged_.resize(tagged_size(value));
      tagged_.resize(static_cast<size_t>(write_tagged(tagged_.data(), value) - tagged_.data()));
    } else {
      // Apart, so that a number stays within the string's own few bytes.
      char text[longest_scalar + 1];
      tagged_.assign(text, write_tagged(text, value));
    }
  }

  bool is_set() const { return !tagged_.empty(); }

  // Valid until the next set(); null before the first. Its characters have no padding behind them.
  Value get() const {
    return is_set() ? value_of_tagged({tagged_.data(), tagged_.size() - 1}) : Value::null();
  }

  // The bytes that it has taken from the heap.
  size_t extra_memory() const { return tagged_.capacity() > 15 ? tagged_.capacity() + 16 : 0; }

 private:
  std::string tagged_;
};

}  // namespace filter
