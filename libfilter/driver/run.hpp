#pragma once

#include <functional>
#include <optional>

#include "libfilter/driver/stage.hpp"

namespace filter {

// SLUICE_THREADS, or else the cores that this process may use, up to 16.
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
