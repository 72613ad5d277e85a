#pragma once

#include <deque>
#include <memory>
#include <span>

#include "libfilter/driver/stage.hpp"

namespace filter {

// A copy of some of a batch's records, for a filter that keeps a few from each of very many batches. It lies
// on the heap, where it takes its own size and not that of a buffer.
class HeldRecords {
 public:
  HeldRecords(const Batch& batch, std::span<const uint32_t> rows);

  size_t size() const { return batch_.rows.size(); }

  // Those at these positions.
  HeldRecords part(std::span<const uint32_t> positions) const { return {batch_, positions}; }
  HeldRecords last(size_t count) const { return part(std::span(batch_.rows).last(count)); }

  // A batch that owns its bytes.
  Batch release() const;

 private:
  std::unique_ptr<char[]> bytes_;
  Batch batch_;
};

// Yields them in order.
std::unique_ptr<Source> make_held_source(std::deque<HeldRecords> pieces);

}  // namespace filter
