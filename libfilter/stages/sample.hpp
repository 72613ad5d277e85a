#pragma once

#include <cstdint>
#include <memory>

#include "libfilter/driver/stage.hpp"

namespace filter {

// Keeps `count` records, each as likely as any other, in input order. Which ones depends only on the seed and
// on their positions in the stream.
std::unique_ptr<Filter> make_sample(uint64_t count, uint64_t seed);

}  // namespace filter
