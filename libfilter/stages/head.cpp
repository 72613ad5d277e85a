#include "libfilter/stages/head.hpp"

#include "libfilter/stages/census.hpp"
#include "libfilter/stages/keyed_state.hpp"

namespace filter {
namespace {

class Head final : public Filter {
 public:
  explicit Head(uint64_t count) : count_(count) {}

  void process(Batch& batch, Turn& turn) override {
    turn.wait();
    batch.rows.resize(std::min<uint64_t>(batch.rows.size(), count_ - std::min(taken_, count_)));
    taken_ += batch.rows.size();
    if (taken_ >= count_) turn.satisfied();
  }

  Demand demand(Demand later) override { return {std::move(later.fields), std::min(later.records, count_)}; }

  bool save(State& state, Turn& /*turn*/) override {
    WireWriter wire;
    wire.put(taken_);
    state.put(entry, wire.bytes());
    return true;
  }

  void restore(const State& state) override { taken_ = WireReader(state.get(entry)).get<uint64_t>(); }

 private:
  static constexpr std::string_view entry = "the count of records";

  uint64_t count_;
  uint64_t taken_ = 0;
};

class HeadOfEachKey final : public Filter {
 public:
  HeadOfEachKey(uint64_t count, std::vector<Field> keys) : count_(count), seen_(std::move(keys)) {
    census_.watch(seen_.keys().fields());
  }

  void process(Batch& batch, Turn& turn) override {
    census_.note(batch);
    Arena arena;
    const std::span<uint32_t> numbers = seen_.numbers(batch, arena, turn);
    size_t kept = 0;
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (seen_[numbers[i]].count++ < count_) batch.rows[kept++] = batch.rows[i];
    }
    batch.rows.resize(kept);
  }

  Demand demand(Demand later) override {
    later.add(seen_.keys().fields());
    return {std::move(later.fields)};
  }

  std::unique_ptr<Source> finish() override {
    seen_.keys().check_seen();
    return nullptr;
  }

  bool save(State& state, Turn& turn) override {
    std::optional<std::string> bytes = seen_.save(turn);
    if (!bytes) return false;
    census_.save(state);
    state.put(entry(), *std::move(bytes));
    return true;
  }

  void restore(const State& state) override {
    seen_.restore(state.get(entry()));
    census_.restore(state);
  }

 private:
  std::string entry() const { return "the counts for" + seen_.keys_option(); }

  uint64_t count_;
  KeyedState<RecordCount> seen_;
  Census census_;
};

}  // namespace

std::unique_ptr<Filter> make_head(uint64_t count, std::vector<Field> keys) {
  if (keys.empty()) return std::make_unique<Head>(count);
  return std::make_unique<HeadOfEachKey>(count, std::move(keys));
}

}  // namespace filter
