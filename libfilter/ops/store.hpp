#pragma once

#include <algorithm>
#include <mutex>
#include <string_view>

#include "libfilter/io/buffer.hpp"

namespace filter {

// Long-lived copies, packed into large blocks of huge pages: faulting in small ones would cost more than
// the copying. Any number of threads at once.
class Store {
 public:
  struct Kept {
    std::string_view bytes;
    BufferPtr block;
  };

  explicit Store(size_t memory) : largest_block_(std::clamp<size_t>(memory / 8, 64 << 10, 32 << 20)) {}

  Kept keep(std::string_view bytes) {
    std::unique_lock lock(mutex_);
    if (!block_ || used_ + bytes.size() > block_->capacity()) {
      // Small at first, as most inputs are.
      const size_t usual = std::min(largest_block_, block_ ? 4 * block_->capacity() : size_t{1} << 20);
      block_ = Buffer::allocate_private(std::max(usual, bytes.size()));
      used_ = 0;
    }
    char* const start = block_->data() + used_;
    // Whoever reads into the padding must not meet the next copy being written.
    used_ += bytes.size() + padding;
    Kept kept = {{start, bytes.size()}, block_};
    lock.unlock();
    copy(start, bytes);
    return kept;
  }

  // Lets the newest block go with the last of its copies.
  void release() {
    const std::lock_guard lock(mutex_);
    block_.reset();
  }

 private:
  size_t largest_block_;
  std::mutex mutex_;
  BufferPtr block_;
  size_t used_ = 0;
};

}  // namespace filter
