#include "libfilter/base/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace filter {

uint32_t hash_long_text(std::string_view text) {
  return static_cast<uint32_t>(XXH3_64bits(text.data(), text.size()));
}

}  // namespace filter
