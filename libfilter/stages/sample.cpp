#include "libfilter/stages/sample.hpp"

#include <malloc.h>

#include <algorithm>
#include <atomic>

#include "libfilter/stages/held_records.hpp"

namespace filter {
namespace {

// SplitMix64's number at `position`. For one seed, no two positions have the same.
uint64_t random_at(uint64_t seed, uint64_t position) {
  uint64_t bits = seed + (position + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

// Each record draws a lot, and the lowest lots win. Unlike a reservoir that replaces its records one by one,
// this needs no order between batches but their counts.
class Sample final : public Filter {
 public:
  Sample(uint64_t count, uint64_t seed) : count_(count), seed_(random_at(seed, 0)) {}

  void process(Batch& batch, Turn& turn) override {
    uint64_t position = 0;
    turn.in_order([&] { position = std::exchange(seen_, seen_ + batch.rows.size()); });
    const uint64_t bar = bar_;
    std::vector<uint32_t> rows;
    std::vector<uint64_t> lots;
    for (const uint32_t row : batch.rows) {
      const uint64_t lot = random_at(seed_, position++);
      if (lot > bar || count_ == 0) continue;
      rows.push_back(row);
      lots.push_back(lot);
    }
    HeldRecords piece(batch, rows);
    batch = {};

    turn.wait();
    // One without records is kept only for its header.
    if (piece.size() == 0 && !pieces_.empty()) return;
    pieces_.push_back(std::move(piece));
    lots_.insert(lots_.end(), lots.begin(), lots.end());
    if (lots_.size() > count_ + count_ / 4) drop_losers();
  }

  std::unique_ptr<Source> finish() override {
    if (lots_.size() > count_) drop_losers();
    return make_held_source(std::move(pieces_));
  }

 private:
  void drop_losers() {
    std::vector<uint64_t> ranked = lots_;
    std::ranges::nth_element(ranked, ranked.begin() + static_cast<ptrdiff_t>(count_ - 1));
    const uint64_t bar = bar_ = ranked[count_ - 1];

    auto lot = lots_.begin();
    for (HeldRecords& piece : pieces_) {
      std::vector<uint32_t> winners;
      for (uint32_t i = 0; i < piece.size(); ++i) {
        if (*lot++ <= bar) winners.push_back(i);
      }
      if (winners.size() < piece.size()) piece = piece.part(winners);
    }
    std::erase_if(pieces_, [](const HeldRecords& piece) { return piece.size() == 0; });
    std::erase_if(lots_, [bar](uint64_t drawn) { return drawn > bar; });
    // Each thread has a heap of its own, and each would else keep room for the whole sample.
    if (count_ >= 100'000) malloc_trim(0);
  }

  uint64_t count_;
  uint64_t seed_;
  uint64_t seen_ = 0;
  std::atomic<uint64_t> bar_ = UINT64_MAX;  // no higher lot can win
  std::deque<HeldRecords> pieces_;
  std::vector<uint64_t> lots_;  // of the records in all the pieces
};

}  // namespace

std::unique_ptr<Filter> make_sample(uint64_t count, uint64_t seed) {
  return std::make_unique<Sample>(count, seed);
}

}  // namespace filter
