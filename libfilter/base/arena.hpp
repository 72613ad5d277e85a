#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace filter {

// Memory for short-lived values, freed all at once. Not thread-safe. Moving it keeps pointers valid.
class Arena {
 public:
  // Uninitialised, aligned for any value, and with readable padding behind it.
  char* allocate(size_t size) {
    size = (size + 15) & ~size_t{15};
    if (size >= static_cast<size_t>(end_ - next_)) grow(size);
    char* result = next_;
    next_ += size;
    return result;
  }

  template <typename Trivial>
  std::span<Trivial> array(size_t count) {
    return {reinterpret_cast<Trivial*>(allocate(count * sizeof(Trivial))), count};
  }

  std::string_view copy(std::string_view text) {
    char* target = allocate(text.size());
    if (!text.empty()) std::memcpy(target, text.data(), text.size());
    return {target, text.size()};
  }

  // Invalidates everything handed out, and keeps the newest chunk for reuse.
  void clear() {
    if (next_ != start_) rewind();
  }

  size_t capacity() const { return capacity_; }

 private:
  void grow(size_t size);
  void rewind();

  std::vector<std::unique_ptr<char[]>> chunks_;
  char* start_ = nullptr;  // of the only chunk; null if there are several
  char* next_ = nullptr;
  char* end_ = nullptr;
  size_t capacity_ = 0;
};

}  // namespace filter
