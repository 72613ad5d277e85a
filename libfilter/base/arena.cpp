#include "libfilter/base/arena.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "libfilter/base/bytes.hpp"

namespace filter {

void Arena::rewind() {
  if (chunks_.empty()) return;
  chunks_.erase(chunks_.begin(), chunks_.end() - 1);
  start_ = next_ = chunks_.back().get();
  capacity_ = static_cast<size_t>(end_ - next_);
}

void Arena::grow(size_t size) {
  const size_t usual = capacity_ < 2 * huge_page ? std::clamp<size_t>(capacity_, 4 << 10, 256 << 10)
                                                 : std::clamp(capacity_ / 4, 2 * huge_page, 8 * huge_page);
  const size_t chunk = std::max(size + 16, usual);
  chunks_.push_back(std::make_unique_for_overwrite<char[]>(chunk + padding));
  next_ = chunks_.back().get();
  start_ = chunks_.size() == 1 ? next_ : nullptr;
  // In an arena that holds much, faulting in small pages would cost more than filling them.
  if (usual > huge_page)
    madvise(next_ + -reinterpret_cast<uintptr_t>(next_) % huge_page, chunk - huge_page, MADV_HUGEPAGE);
  end_ = next_ + chunk;
  capacity_ += chunk;
}

}  // namespace filter
