#include "libfilter/base/arena.hpp"

#include <algorithm>

#include "libfilter/base/bytes.hpp"

namespace filter {

void Arena::clear() {
  if (chunks_.empty()) return;
  chunks_.erase(chunks_.begin(), chunks_.end() - 1);
  next_ = chunks_.back().get();
  capacity_ = static_cast<size_t>(end_ - next_);
}

void Arena::grow(size_t size) {
  const size_t chunk = std::max(size + 16, std::clamp<size_t>(capacity_, 4 << 10, 256 << 10));
  chunks_.push_back(std::make_unique_for_overwrite<char[]>(chunk + padding));
  next_ = chunks_.back().get();
  end_ = next_ + chunk;
  capacity_ += chunk;
}

}  // namespace filter
