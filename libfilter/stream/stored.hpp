#pragma once

// The two checks on what a job stores between its runs.

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <string_view>

#include "libfilter/base/error.hpp"

namespace filter {

inline uint64_t stored_checksum(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

// `what` begins the message.
inline void require_stored_version(std::string_view what, uint32_t found, uint32_t known) {
  if (found != known)
    fail(ErrorClass::system, "{} has version {}, and this program reads version {}; upgrade Sluice", what,
         found, known);
}

}  // namespace filter
