#pragma once

// What is sorted and spilled: a key and a payload, both just bytes.

#include <string_view>

#include "libfilter/io/buffer.hpp"

namespace filter {

// Points to two 32-bit sizes, the key and the payload, with padding somewhere behind them.
class Item {
 public:
  explicit Item(const char* start = nullptr) : start_(start) {}

  std::string_view key() const { return {start_ + header_size, load<uint32_t>(start_)}; }
  std::string_view payload() const { return {key().end(), load<uint32_t>(start_ + 4)}; }
  std::string_view bytes() const { return {start_, payload().end()}; }
  const char* address() const { return start_; }

  static constexpr size_t header_size = 8;

 private:
  const char* start_;
};

// Sorted items lie all over the memory. Its size is among what is not there yet, so this guesses.
inline void prefetch_item(Item item) {
  for (size_t line = 0; line < 3; ++line) __builtin_prefetch(item.address() + 64 * line);
}

template <typename Visit>
void for_each_item(std::string_view bytes, Visit visit) {
  for (const char* at = bytes.begin(); at != bytes.end(); at = Item(at).payload().end()) visit(Item(at));
}

// Items end to end, being written by one thread.
class Items {
 public:
  explicit Items(size_t expected = 1 << 20) : bytes_(expected) {}

  // Returns where the key goes, with room for `most` bytes of key and payload, and padding.
  char* begin_item(size_t most) { return bytes_.reserve(Item::header_size + most) + Item::header_size; }

  void end_item(const char* key_end, const char* end) {
    char* const start = bytes_.data() + bytes_.size();
    store(store(start, static_cast<uint32_t>(key_end - start - Item::header_size)),
          static_cast<uint32_t>(end - key_end));
    bytes_.advance_to(end);
  }

  void add(Item item) { bytes_.advance_to(copy_padded(bytes_.reserve(item.bytes().size()), item.bytes())); }

  std::string_view bytes() const { return bytes_.view(); }
  const BufferPtr& buffer() const { return bytes_.buffer(); }
  void clear() { bytes_.truncate(0); }

 private:
  Bytes bytes_;
};

}  // namespace filter
