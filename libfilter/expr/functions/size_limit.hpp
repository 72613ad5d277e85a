#pragma once

// For functions whose result can be longer than their arguments. Nested, they would double it without end.

#include "libfilter/base/limits.hpp"
#include "libfilter/record/value.hpp"

namespace filter {

inline Value too_long() { return Value::fault("would make text of over 256 MiB, the limit for a record"); }

// `made` is text, a list or an object.
inline Value within_limit(Value made) {
  return made.chars().size() > limits::record_bytes ? too_long() : made;
}

inline Value text_within_limit(std::string_view text, Arena& arena) {
  return text.size() > limits::record_bytes ? too_long() : Value::of_text(arena.copy(text));
}

}  // namespace filter
