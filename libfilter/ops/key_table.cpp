#include "libfilter/ops/key_table.hpp"

#include <utility>

namespace filter {
namespace {

constexpr uint32_t short_key = 11;
constexpr int size_shift = 28;

// A long key lies behind its size, at a multiple of 16. Its word is that address plus the four bits of its
// hash that the check lacks, so that growing need not fetch it.
const char* long_key_at(uint64_t word) {
  return std::bit_cast<const char*>(word & ~uint64_t{15}) + sizeof(uint32_t);
}

uint32_t scrambled(uint64_t word) {
  return static_cast<uint32_t>(word * 0x9E3779B97F4A7C15 >> (64 - size_shift));
}

// What a slot holds of a key. The checks of a bucket are compared at once, and nearly always tell its keys
// apart. A short key's has its size and its last three bytes, scrambled by the first eight, which are the
// word.
struct Print {
  uint32_t check;
  uint64_t word;

  [[gnu::always_inline]] static Print of(const Key& key) {
    if (key.size > short_key) return {15U << size_shift | key.hash >> 4, 0};
    const auto [first, rest] = first_bytes_padded(key.bytes());
    return {key.size << size_shift | (scrambled(first) ^ static_cast<uint32_t>(rest)), first};
  }

  // `room` is for a short key, and its padding.
  Key key(char* room) const {
    const uint32_t size = check >> size_shift;
    if (size > short_key) {
      const char* const bytes = long_key_at(word);
      return {bytes, load<uint32_t>(bytes - sizeof(uint32_t)), hash(room)};
    }
    store(store(room, word), uint64_t{check ^ scrambled(word)});
    return Key::of({room, size});
  }

  uint32_t hash(char* room) const {
    return check >> size_shift > short_key ? check << 4 | static_cast<uint32_t>(word & 15) : key(room).hash;
  }
};

[[gnu::always_inline]] inline bool is_long_key(uint64_t word, const Key& key) {
  const char* const known = long_key_at(word);
  if (load<uint32_t>(known - sizeof(uint32_t)) != key.size) return false;
  const auto differs = [&](size_t from) {
    return load<uint64_t>(known + from) ^ load<uint64_t>(key.data + from);
  };
  // Four words that may overlap, so that there is no branch on the size.
  const size_t last = key.size - 8;
  return (differs(0) | differs(std::min<size_t>(8, last)) | differs(std::min<size_t>(16, last)) |
          differs(last)) == 0 &&
         (key.size <= 32 || std::memcmp(known, key.data, key.size) == 0);
}

// The first of four that is `wanted`, or 4.
inline size_t position_of(const std::array<uint32_t, 4>& values, uint32_t wanted) {
  using Four = uint32_t __attribute__((vector_size(16)));
  return first_set(load<Four>(values.data()) == wanted) / 4;
}

}  // namespace

// Calls found(position, number), or missing(position, bucket, slot) with the free slot where the key belongs.
template <typename Buckets, typename Found, typename Missing>
void KeyTable::search(Buckets& buckets, std::span<const Key> keys, Found found, Missing missing) {
  auto* const first = buckets.data();
  const size_t mask = buckets.size() - 1;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i + 32 < keys.size()) __builtin_prefetch(first + (keys[i + 32].hash & mask));
    const Key& key = keys[i];
    const Print print = Print::of(key);
    size_t at = key.hash & mask;
    size_t slot = position_of(first[at].checks, print.check);
    if (slot == 4) [[unlikely]]
      slot = 0;
    for (; first[at].numbers[slot] != absent; slot = (slot + 1) % 4, at = (at + (slot == 0 ? 1 : 0)) & mask) {
      const uint64_t word = first[at].words[slot];
      if (first[at].checks[slot] == print.check &&
          (key.size > short_key ? is_long_key(word, key) : word == print.word)) [[likely]]
        break;
    }
    const uint32_t number = first[at].numbers[slot];
    number != absent ? found(i, number) : missing(i, first[at], slot);
  }
}

void KeyTable::insert(std::span<const Key> keys, std::span<uint32_t> numbers,
                      std::vector<const char*>* copies) {
  while (!keys.empty()) {
    // It grows when it is half full, and a step cannot take it past three quarters.
    const size_t step = std::min(keys.size(), buckets_.size());
    search(
        buckets_, keys.first(step), [&](size_t i, uint32_t number) { numbers[i] = number; },
        [&](size_t i, Bucket& bucket, size_t slot) {
          numbers[i] = fill(bucket, slot, keys[i]);
          if (copies != nullptr)
            copies->push_back(keys[i].size > short_key ? long_key_at(bucket.words[slot]) : nullptr);
        });
    keys = keys.subspan(step);
    numbers = numbers.subspan(step);
    if (size_ > 2 * buckets_.size()) grow();
  }
}

uint32_t KeyTable::fill(Bucket& bucket, size_t slot, const Key& key) {
  if (size_ == INT32_MAX)
    fail(ErrorClass::system,
         "over {} distinct keys are in memory, which is the limit; give a smaller --memory", size_);
  Print print = Print::of(key);
  if (key.size > short_key) {
    char* const start = long_keys_.allocate(sizeof key.size + key.size);
    copy_padded(store(start, key.size), key.bytes());
    print.word = std::bit_cast<uint64_t>(start) | (key.hash & 15);
  }
  bucket.checks[slot] = print.check;
  bucket.words[slot] = print.word;
  return bucket.numbers[slot] = static_cast<uint32_t>(size_++);
}

void KeyTable::find(std::span<const Key> keys, std::span<uint32_t> numbers) const {
  search(
      buckets_, keys, [&](size_t i, uint32_t number) { numbers[i] = number; },
      [&](size_t i, const Bucket& /*bucket*/, size_t /*slot*/) { numbers[i] = absent; });
}

std::vector<std::string_view> KeyTable::keys(Arena& arena) const {
  std::vector<std::string_view> keys(size_);
  for (const Bucket& bucket : buckets_) {
    for (size_t slot = 0; slot < position_of(bucket.numbers, absent); ++slot)
      keys[bucket.numbers[slot]] =
          Print{bucket.checks[slot], bucket.words[slot]}.key(arena.allocate(16)).bytes();
  }
  return keys;
}

void KeyTable::grow() {
  // Growing holds up every thread. Up to eight megabytes, it is done in half as many steps.
  const size_t factor = buckets_.size() == 1 << 13 || buckets_.size() == 1 << 15 ? 4 : 2;
  const LargeVector<Bucket> old = std::exchange(buckets_, LargeVector<Bucket>(buckets_.size() * factor));
  const size_t mask = buckets_.size() - 1;
  std::array<char, 16 + padding> room = {};
  for (const Bucket& bucket : old) {
    for (size_t slot = 0; slot < position_of(bucket.numbers, absent); ++slot) {
      size_t at = Print{bucket.checks[slot], bucket.words[slot]}.hash(room.data()) & mask;
      while (buckets_[at].numbers[3] != absent) at = (at + 1) & mask;
      Bucket& target = buckets_[at];
      const size_t free = position_of(target.numbers, absent);
      target.checks[free] = bucket.checks[slot];
      target.numbers[free] = bucket.numbers[slot];
      target.words[free] = bucket.words[slot];
    }
  }
}

}  // namespace filter
