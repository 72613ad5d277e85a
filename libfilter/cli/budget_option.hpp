#pragma once

#include "libfilter/cli/arguments.hpp"
#include "libfilter/driver/run.hpp"
#include "libfilter/ops/budget.hpp"

namespace filter {

inline constexpr Option memory_option = {"memory", 0, "SIZE",
                                         "spill to TMPDIR past this (default: a quarter of it all)"};

inline size_t read_threads(const Arguments& arguments) {
  const std::optional<uint64_t> threads = arguments.number("threads", 1, 1024);
  return threads ? *threads : default_threads();
}

inline Budget read_budget(const Arguments& arguments) {
  const std::optional<uint64_t> memory = arguments.size("memory");
  if (memory && *memory < (1 << 20)) fail_usage("--memory must be at least 1M");
  return {memory ? *memory : default_memory(), read_threads(arguments)};
}

}  // namespace filter
