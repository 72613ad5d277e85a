#pragma once

#include <cstdint>
#include <utility>

namespace filter {

// The K-th of N shares of an input, from 1.
struct Part {
  uint32_t number = 1;
  uint32_t count = 1;
};

// Divides the bytes from `begin` to `end` evenly. The last share also has whatever lies beyond.
//
// Whether a line end ends a record depends on all that came before. So every share's reader cuts the same
// blocks, from the start of the file and never across a border, and parses only its own. A record thus
// belongs to the share in which the cutting finds its end, however the text is quoted.
class Shares {
 public:
  enum class Owner : uint8_t { earlier, this_part, later };

  Shares(Part part, uint64_t begin, uint64_t end)
      : part_(part), begin_(begin), size_(end > begin ? end - begin : 0) {}

  // Whose the byte at `position` is, and how many from there on are that same share's. Positions ascend.
  std::pair<Owner, uint64_t> locate(uint64_t position) {
    while (present_ < part_.count && border(present_) <= position) ++present_;
    const Owner owner = present_ < part_.number   ? Owner::earlier
                        : present_ > part_.number ? Owner::later
                                                  : Owner::this_part;
    return {owner, present_ < part_.count ? border(present_) - position : UINT64_MAX};
  }

  uint64_t own_start() const { return border(part_.number - 1); }

 private:
  uint64_t border(uint64_t shares) const {
    return begin_ + size_ / part_.count * shares + size_ % part_.count * shares / part_.count;
  }

  Part part_;
  uint64_t begin_;
  uint64_t size_;
  uint32_t present_ = 1;
};

}  // namespace filter
