#include "libfilter/stages/head.hpp"

#include "libfilter/ops/key_table.hpp"

namespace filter {
namespace {

class Head final : public Filter {
 public:
  explicit Head(uint64_t count) : wanted_(count) {}

  void process(Batch& batch, Turn& turn) override {
    turn.wait();
    batch.rows.resize(std::min<uint64_t>(batch.rows.size(), wanted_));
    wanted_ -= batch.rows.size();
    if (wanted_ == 0) turn.satisfied();
  }

 private:
  uint64_t wanted_;
};

class HeadOfEachKey final : public Filter {
 public:
  HeadOfEachKey(uint64_t count, std::vector<Field> keys) : count_(count), keys_(std::move(keys)) {}

  void process(Batch& batch, Turn& turn) override {
    Arena arena;
    const std::span<Key> keys = keys_.keys(batch, arena);
    const std::span<uint32_t> numbers = arena.array<uint32_t>(keys.size());
    turn.wait();
    table_.insert(keys, numbers);
    seen_.resize(table_.size());
    size_t kept = 0;
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (seen_[numbers[i]]++ < count_) batch.rows[kept++] = batch.rows[i];
    }
    batch.rows.resize(kept);
  }

  std::unique_ptr<Source> finish() override {
    keys_.check_seen();
    return nullptr;
  }

 private:
  uint64_t count_;
  KeyFields keys_;
  KeyTable table_;
  std::vector<uint64_t> seen_;
};

}  // namespace

std::unique_ptr<Filter> make_head(uint64_t count, std::vector<Field> keys) {
  if (keys.empty()) return std::make_unique<Head>(count);
  return std::make_unique<HeadOfEachKey>(count, std::move(keys));
}

}  // namespace filter
