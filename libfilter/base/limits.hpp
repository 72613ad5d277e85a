#pragma once

#include <cstddef>

// Stated in sluice(7). Input past one of these is refused with a message.
namespace filter::limits {

inline constexpr size_t record_bytes = size_t{256} << 20;
inline constexpr size_t fields = 1'000'000;
inline constexpr size_t nesting = 1000;

}  // namespace filter::limits
