#pragma once

#include <cstddef>

namespace filter {

// What a stage that holds records may use.
struct Budget {
  size_t memory;
  size_t threads;

  Budget share(size_t parts) const { return {memory / parts, threads}; }
};

// A quarter of what the machine, the control group and the resource limits allow.
size_t default_memory();

}  // namespace filter
