#pragma once

// Normalised keys: strings of bytes whose order is that of the values. None is the start of another, so
// several can be joined into one.

#include "libfilter/ops/keys.hpp"
#include "libfilter/record/value.hpp"

namespace filter {

// Makes a result of as_found() ready for the two functions below: whatever sorts as text becomes that text.
Value for_sorting(Value found, Arena& arena);

inline size_t longest_sort_key(Value value) { return value.is(Kind::text) ? value.chars().size() + 2 : 20; }

// Returns the end.
char* write_sort_key_padded(char* to, Value value, bool descending);

// A position in the input, or the number of a group.
inline char* write_serial(char* to, uint64_t serial) { return store(to, __builtin_bswap64(serial)); }
inline uint64_t read_serial(const char* from) { return __builtin_bswap64(load<uint64_t>(from)); }

// Brings equal keys together, in no useful order. The hash comes first, so that few comparisons go further.
// Its high bits lead: a KeyTable goes by the low ones, and neighbours that shared those would pile up in it.
inline size_t grouping_key_size(const Key& key) { return key.size + 8; }
inline char* write_grouping_key(char* to, const Key& key) {
  return copy(store(store(to, __builtin_bswap32(key.hash)), key.size), key.bytes());
}
inline Key read_grouping_key(const char* from) {
  return {from + 8, load<uint32_t>(from + 4), __builtin_bswap32(load<uint32_t>(from))};
}

}  // namespace filter
