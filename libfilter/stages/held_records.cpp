#include "libfilter/stages/held_records.hpp"

namespace filter {
namespace {

class HeldSource final : public Source {
 public:
  explicit HeldSource(std::deque<HeldRecords> pieces) : pieces_(std::move(pieces)) {}

  Task next() override {
    if (next_ == pieces_.size()) return {};
    return [piece = &pieces_[next_++]](Batch& batch, Turn& /*turn*/) {
      const HeldRecords taken = std::move(*piece);
      batch = taken.release();
    };
  }

 private:
  std::deque<HeldRecords> pieces_;
  size_t next_ = 0;
};

}  // namespace

HeldRecords::HeldRecords(const Batch& batch, std::span<const uint32_t> rows) {
  Compacted copy = gather(batch, rows);
  const char* const data = copy.batch.buffers[0]->data();
  bytes_ = std::make_unique_for_overwrite<char[]>(copy.size + padding);
  std::memcpy(bytes_.get(), data, copy.size);
  batch_ = std::move(copy.batch);
  for (Column& column : batch_.columns) {
    const ptrdiff_t entry = column.cells.index - reinterpret_cast<const uint32_t*>(data);
    column.cells.data = bytes_.get();
    column.cells.index = reinterpret_cast<const uint32_t*>(bytes_.get()) + entry;
  }
  batch_.buffers.clear();
  batch_.live = false;
}

Batch HeldRecords::release() const { return compact(batch_).batch; }

std::unique_ptr<Source> make_held_source(std::deque<HeldRecords> pieces) {
  return std::make_unique<HeldSource>(std::move(pieces));
}

}  // namespace filter
