#include "libfilter/stages/tail.hpp"

#include <algorithm>

#include "libfilter/stages/held_records.hpp"

namespace filter {
namespace {

class Tail final : public Filter {
 public:
  explicit Tail(uint64_t count) : count_(count) {}

  void process(Batch& batch, Turn& turn) override {
    HeldRecords piece(batch, std::span(batch.rows).last(std::min<uint64_t>(count_, batch.rows.size())));
    batch = {};
    turn.wait();
    // One without records is kept only for its header.
    if (piece.size() == 0 && !pieces_.empty()) return;
    held_ += piece.size();
    pieces_.push_back(std::move(piece));
    while (pieces_.size() > 1 && held_ - pieces_.front().size() >= count_) {
      held_ -= pieces_.front().size();
      pieces_.pop_front();
    }
  }

  std::unique_ptr<Source> finish() override {
    if (held_ > count_) pieces_.front() = pieces_.front().last(pieces_.front().size() - (held_ - count_));
    return make_held_source(std::move(pieces_));
  }

 private:
  uint64_t count_;
  uint64_t held_ = 0;
  std::deque<HeldRecords> pieces_;
};

}  // namespace

std::unique_ptr<Filter> make_tail(uint64_t count) { return std::make_unique<Tail>(count); }

}  // namespace filter
