#pragma once

// Values in the payload of an item: a 32-bit size, the text and the tag.

#include "libfilter/record/column.hpp"

namespace filter {

inline size_t packed_size(Value value) { return sizeof(uint32_t) + tagged_size(value); }

inline char* pack_value(char* to, Value value) {
  char* const end = write_tagged(to + sizeof(uint32_t), value);
  store(to, static_cast<uint32_t>(end - to - sizeof(uint32_t) - 1));
  return end;
}

// Takes one off the front.
inline Value unpack_value(const char*& from) {
  const std::string_view text(from + sizeof(uint32_t), load<uint32_t>(from));
  from = text.end() + 1;
  return value_of_tagged(text);
}

}  // namespace filter
