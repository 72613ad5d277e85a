#pragma once

#include <functional>
#include <optional>

#include "libfilter/driver/stage.hpp"

namespace filter {

// The cores that this process may use, or SLUICE_THREADS.
size_t default_threads();

struct RunOptions {
  size_t threads = default_threads();

  // Called five times a second from the second second on while the source is read, and then once with
  // nothing.
  std::function<void(std::optional<Progress>)> show_progress;
};

// Runs a source, any filters and a sink to the end, and commits. On failure the sink is aborted and the
// Error, which names its stage, is thrown.
void run(const Stages& stages, const RunOptions& options = {});

}  // namespace filter
