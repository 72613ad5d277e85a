#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "libfilter/ops/keys.hpp"
#include "libfilter/ops/large_vector.hpp"

namespace filter {

// Numbers the distinct keys from 0, in order of first appearance. An open-addressed table, asked a whole
// batch at a time so that its cache misses overlap. Any number of threads may find(), or one may insert().
class KeyTable {
 public:
  static constexpr uint32_t absent = UINT32_MAX;

  KeyTable() : buckets_(512) {}

  // For each new key, adds to `copies` where the table keeps its bytes for good, or null if it has no such
  // place.
  void insert(std::span<const Key> keys, std::span<uint32_t> numbers,
              std::vector<const char*>* copies = nullptr);
  void find(std::span<const Key> keys, std::span<uint32_t> numbers) const;

  // Calls visit(position, number, is_new) for each key. While the table is over `limit` bytes it admits no
  // new keys, and their number is `absent`.
  template <typename Visit>
  void number(std::span<const Key> keys, size_t limit, Visit visit) {
    std::array<uint32_t, 2048> numbers;
    for (size_t done = 0; done < keys.size(); done += numbers.size()) {
      const std::span<const Key> some = keys.subspan(done, std::min(numbers.size(), keys.size() - done));
      size_t next_new = size_;
      memory() > limit ? find(some, numbers) : insert(some, numbers);
      for (size_t i = 0; i < some.size(); ++i) {
        const bool is_new = numbers[i] == next_new;
        next_new += is_new ? 1 : 0;
        visit(done + i, numbers[i], is_new);
      }
    }
  }

  size_t size() const { return size_; }

  // By number.
  std::vector<std::string_view> keys(Arena& arena) const;

  // In bytes, including what the next doubling will need.
  size_t memory() const { return buckets_.size() * sizeof(Bucket) * 3 + long_keys_.capacity(); }

 private:
  // One cache line, filled from the front. A key of up to eleven bytes lies in its slot, so that finding it
  // costs one cache miss. A longer one's address does.
  struct alignas(64) Bucket {
    std::array<uint32_t, 4> checks = {};
    std::array<uint32_t, 4> numbers = {absent, absent, absent, absent};
    std::array<uint64_t, 4> words = {};
  };

  template <typename Buckets, typename Found, typename Missing>
  static void search(Buckets& buckets, std::span<const Key> keys, Found found, Missing missing);
  uint32_t fill(Bucket& bucket, size_t slot, const Key& key);
  void grow();

  LargeVector<Bucket> buckets_;
  Arena long_keys_;
  size_t size_ = 0;
};

}  // namespace filter
