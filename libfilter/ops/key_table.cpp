#include "libfilter/ops/key_table.hpp"

#include <utility>

namespace filter {

// The key's slot, or the free one where it belongs.
[[gnu::always_inline]] inline size_t KeyTable::probe(const Key& key) const {
  const size_t mask = slots_.size() - 1;
  for (size_t at = key.hash & mask;; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.number == absent) return at;
    if (slot.hash != key.hash || slot.size != key.size) continue;
    if (key.size > short_key) {
      const char* const known = std::bit_cast<const char*>(slot.words[0]);
      const auto differs = [&](size_t from) {
        return first_set(load<Sixteen>(known + from) != load<Sixteen>(key.data + from)) < 16;
      };
      if (!differs(0) && !differs(key.size - 16) &&
          (key.size <= 32 || std::memcmp(known, key.data, key.size) == 0))
        return at;
    } else if (const auto words = first_bytes_padded(key.bytes());
               slot.words[0] == words[0] && slot.words[1] == words[1]) {
      return at;
    }
  }
}

[[gnu::always_inline]] inline void KeyTable::prefetch(std::span<const Key> keys, size_t position) const {
  if (position + 24 >= keys.size()) return;
  // A key that is not in its own slot is most often in the next.
  const Slot* const slot = &slots_[keys[position + 24].hash & (slots_.size() - 1)];
  __builtin_prefetch(slot);
  __builtin_prefetch(slot + 1);
}

void KeyTable::insert(std::span<const Key> keys, std::span<uint32_t> numbers) {
  for (size_t i = 0; i < keys.size(); ++i) {
    prefetch(keys, i);
    const Key& key = keys[i];
    Slot& slot = slots_[probe(key)];
    numbers[i] = slot.number;
    if (slot.number != absent) continue;

    if (size_ == INT32_MAX)
      fail(ErrorClass::system,
           "over {} distinct keys are in memory, which is the limit; give a smaller --memory", size_);
    numbers[i] = static_cast<uint32_t>(size_++);
    slot = {first_bytes_padded(key.bytes()), key.size, key.hash, numbers[i]};
    if (key.size > short_key) slot.words[0] = std::bit_cast<uint64_t>(long_keys_.copy(key.bytes()).data());
    // A small table is kept sparse: it costs nothing, and each collision is a mispredicted branch.
    if (size_ * (slots_.size() < 8192 ? 8 : 2) > slots_.size()) grow();
  }
}

void KeyTable::find(std::span<const Key> keys, std::span<uint32_t> numbers) const {
  for (size_t i = 0; i < keys.size(); ++i) {
    prefetch(keys, i);
    numbers[i] = slots_[probe(keys[i])].number;
  }
}

std::vector<std::string_view> KeyTable::keys() const {
  std::vector<std::string_view> keys(size_);
  for (const Slot& slot : slots_) {
    if (slot.number == absent) continue;
    keys[slot.number] = {slot.size > short_key ? std::bit_cast<const char*>(slot.words[0])
                                               : reinterpret_cast<const char*>(slot.words.data()),
                         slot.size};
  }
  return keys;
}

void KeyTable::grow() {
  // Growing holds up every thread. From one to sixteen megabytes, it is done in half as many steps.
  const size_t factor = slots_.size() == 1 << 15 || slots_.size() == 1 << 17 ? 4 : 2;
  const LargeVector<Slot> old = std::exchange(slots_, LargeVector<Slot>(slots_.size() * factor));
  const size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.number == absent) continue;
    size_t at = slot.hash & mask;
    while (slots_[at].number != absent) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

}  // namespace filter
