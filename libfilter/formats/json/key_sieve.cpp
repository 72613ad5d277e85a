#include "libfilter/formats/json/key_sieve.hpp"

namespace filter {

std::optional<KeySieve> KeySieve::of(const Demand& demand) {
  if (!demand.fields) return std::nullopt;
  KeySieve sieve;
  Arena arena;
  for (const auto& [name, required] : *demand.fields) {
    // A repeated key gets a name such as a_2, and which one depends on the keys before it.
    const size_t stem = name.find_last_not_of("0123456789");
    if (stem != std::string::npos && stem + 1 < name.size() && name[stem] == '_') return std::nullopt;
    sieve.wanted_[slot_of_padded(arena.copy(name))] = true;
  }
  return sieve;
}

}  // namespace filter
