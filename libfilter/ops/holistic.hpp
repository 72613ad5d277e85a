#pragma once

#include "libfilter/ops/accumulator.hpp"

namespace filter {

// The aggregates that need every value of a group. They keep those in a Sorter, so that one huge group
// needs no more memory than many small ones.
std::unique_ptr<Accumulator> make_holistic_accumulator(const Aggregation& aggregation, Budget budget);

}  // namespace filter
