#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "libfilter/base/bytes.hpp"
#include "libfilter/record/demand.hpp"

namespace filter {

// Tells at a glance most of the keys that are no spelling of a demanded field.
class KeySieve {
 public:
  // Nothing if every key may matter.
  static std::optional<KeySieve> of(const Demand& demand);

  // `key` still has its escapes.
  bool passes_padded(std::string_view key) const {
    const auto bytes = load<Sixteen>(key.data());
    const bool is_unusual = first_set((bytes == '\\') | (bytes >= 0x80)) < std::min<size_t>(key.size(), 16);
    return is_unusual || wanted_[slot_of_padded(key)];
  }

 private:
  // By the first eight bytes, without the bit that makes a letter's case.
  static size_t slot_of_padded(std::string_view key) {
    return (first_bytes_padded(key)[0] | 0x2020202020202020) * 0x9E3779B97F4A7C15 >> 54;
  }

  std::array<bool, 1024> wanted_ = {};
};

}  // namespace filter
