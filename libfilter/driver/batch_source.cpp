#include "libfilter/driver/batch_source.hpp"

namespace filter {
namespace {

class FunctionSource final : public Source {
 public:
  explicit FunctionSource(std::function<Task()> next) : next_(std::move(next)) {}
  Task next() override { return next_(); }

 private:
  std::function<Task()> next_;
};

}  // namespace

std::unique_ptr<Source> make_source(std::function<Source::Task()> next) {
  return std::make_unique<FunctionSource>(std::move(next));
}

std::unique_ptr<Source> make_batch_source(std::vector<Batch> batches) {
  return make_source([batches = std::move(batches), next = size_t{0}]() mutable -> Source::Task {
    if (next == batches.size()) return {};
    return [held = &batches[next++]](Batch& batch, Turn& /*turn*/) {
      batch = std::move(*held);
      batch.live = false;
    };
  });
}

}  // namespace filter
