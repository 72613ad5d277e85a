#include "libfilter/driver/batch_source.hpp"

namespace filter {
namespace {

class BatchSource final : public Source {
 public:
  explicit BatchSource(std::vector<Batch> batches) : batches_(std::move(batches)) {}

  Task next() override {
    if (next_ == batches_.size()) return {};
    return [held = &batches_[next_++]](Batch& batch, Turn& /*turn*/) {
      batch = std::move(*held);
      batch.live = false;
    };
  }

 private:
  std::vector<Batch> batches_;
  size_t next_ = 0;
};

}  // namespace

std::unique_ptr<Source> make_batch_source(std::vector<Batch> batches) {
  return std::make_unique<BatchSource>(std::move(batches));
}

}  // namespace filter
