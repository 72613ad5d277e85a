#pragma once

#include <cstdint>
#include <vector>

#include "libfilter/record/batch.hpp"

namespace filter {

// A hash for each record of a source's batch, the skipped ones included, in input order. It depends on the
// names and values, and not on delimiters, quoting, line ends or where batches begin. Saved marks rely on it.
std::vector<uint64_t> hash_records(const Batch& batch);

inline uint64_t chain_hash(uint64_t so_far, uint64_t next) {
  const uint64_t mixed = (so_far ^ next) * 0x9E3779B97F4A7C15;
  return (mixed ^ (mixed >> 32)) + 1;
}

}  // namespace filter
