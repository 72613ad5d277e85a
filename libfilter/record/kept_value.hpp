#pragma once

#include <string>

#include "libfilter/record/column.hpp"
#include "libfilter/record/compare.hpp"

namespace filter {

// A value that owns its characters, for state that outlives a batch.
class KeptValue {
 public:
  KeptValue() = default;
  explicit KeptValue(Value value) { set(value); }

  // Returns the bytes that it has newly taken from the heap.
  size_t set(Value value) {
    const size_t before = tagged_.capacity();
    if (value.has_chars()) {
      tagged_.resize(tagged_size(value));
      tagged_.resize(static_cast<size_t>(write_tagged(tagged_.data(), value) - tagged_.data()));
    } else {
      // Apart, so that a number stays within the string's own few bytes.
      char text[longest_scalar + 1];
      tagged_.assign(text, write_tagged(text, value));
    }
    return tagged_.capacity() == before ? 0 : tagged_.capacity();
  }

  bool is_set() const { return !tagged_.empty(); }

  // Valid until the next set(); null before the first. Its characters have no padding behind them.
  Value get() const {
    return is_set() ? value_of_tagged({tagged_.data(), tagged_.size() - 1}) : Value::null();
  }

 private:
  std::string tagged_;
};

// The first of some values in the order of a sort, or of a descending one, as it was spelled.
template <bool greatest>
class Extreme {
 public:
  // `found` is as_found() of the value, and no fault. Returns as KeptValue::set() does.
  size_t offer(Value value, Value found, Arena& arena) {
    const bool points = found_.has_chars() || found_.is(Kind::wide);
    const Value best = !points                 ? found_
                       : found_.is(Kind::text) ? Value::of_text(trim(kept_.get().chars()))
                                               : as_found(kept_.get(), arena);
    if (!sorts_before(found, best, greatest, arena)) return 0;
    found_ = found;
    return kept_.set(value);
  }

  Value value() const { return kept_.get(); }

 private:
  KeptValue kept_;
  Value found_ = Value::null();  // if it points anywhere, only its kind still counts
};

}  // namespace filter
