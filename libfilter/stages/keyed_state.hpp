#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/ops/key_table.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {

// What a streaming filter remembers for each key. An Entry has save(WireWriter&) and restore(WireReader&).
template <typename Entry>
class KeyedState {
 public:
  explicit KeyedState(std::vector<Field> keys) : keys_(std::move(keys)) {}

  const KeyFields& keys() const { return keys_; }

  // As on a command line, or empty.
  std::string keys_option() const {
    std::string text;
    for (const Field& key : keys_.fields()) text += (text.empty() ? " -k " : ",") + key.name();
    return text;
  }

  // Takes the batch's turn, and gives the number of each selected row's entry.
  std::span<uint32_t> numbers(Batch& batch, Arena& arena, Turn& turn) {
    const std::span<Key> keys = keys_.keys(batch, arena, turn);
    const std::span<uint32_t> numbers = arena.array<uint32_t>(keys.size());
    turn.wait();
    table_.insert(keys, numbers);
    entries_.resize(table_.size());
    return numbers;
  }

  Entry& operator[](uint32_t number) { return entries_[number]; }

  // Nothing once it has grown too large to be written with every commit.
  std::optional<std::string> save(Turn& turn) {
    if (too_large_) return std::nullopt;
    WireWriter wire;
    wire.put(keys_.days().state());
    Arena arena;
    const std::vector<std::string_view> keys = table_.keys(arena);
    for (size_t i = 0; i < keys.size() && wire.bytes().size() <= most_bytes; ++i) {
      wire.put_text(keys[i]);
      entries_[i].save(wire);
    }
    too_large_ = wire.bytes().size() > most_bytes;
    if (!too_large_) return wire.bytes();
    turn.note("this now remembers over 1 MiB, so the step commits no more until its end");
    return std::nullopt;
  }

  void restore(std::string_view bytes) {
    WireReader wire(bytes);
    keys_.days().restore(wire.get<uint64_t>());
    Arena arena;
    std::vector<Key> keys;
    while (!wire.rest().empty()) {
      keys.push_back(Key::of(arena.copy(wire.get_text())));
      entries_.emplace_back().restore(wire);
    }
    table_.insert(keys, arena.array<uint32_t>(keys.size()));
  }

 private:
  static constexpr size_t most_bytes = 1 << 20;

  KeyFields keys_;
  KeyTable table_;
  std::vector<Entry> entries_;
  bool too_large_ = false;
};

// The plainest entry.
struct RecordCount {
  uint64_t count = 0;
  void save(WireWriter& wire) const { wire.put(count); }
  void restore(WireReader& wire) { count = wire.get<uint64_t>(); }
};

}  // namespace filter
