#include "libfilter/stages/held_records.hpp"

#include "libfilter/driver/batch_source.hpp"
#include "libfilter/record/relocate.hpp"

namespace filter {

HeldRecords::HeldRecords(const Batch& batch, std::span<const uint32_t> rows) {
  Compacted copy = gather(batch, rows);
  bytes_ = std::make_unique_for_overwrite<char[]>(copy.size + padding);
  std::memcpy(bytes_.get(), copy.batch.buffers[0]->data(), copy.size);
  batch_ = std::move(copy.batch);
  relocate(batch_, bytes_.get());
  batch_.buffers.clear();
  batch_.live = false;
}

Batch HeldRecords::release() const { return compact(batch_).batch; }

std::unique_ptr<Source> make_held_source(std::deque<HeldRecords> pieces) {
  return make_source([held = std::make_shared<std::deque<HeldRecords>>(std::move(pieces)),
                      next = size_t{0}]() mutable -> Source::Task {
    if (next == held->size()) return {};
    return [piece = &(*held)[next++]](Batch& batch, Turn& /*turn*/) {
      const HeldRecords taken = std::move(*piece);
      batch = taken.release();
    };
  });
}

}  // namespace filter
