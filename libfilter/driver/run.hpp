#pragma once

#include <functional>
#include <optional>

#include "libfilter/driver/stage.hpp"

namespace filter {

class Meter;

// SLUICE_THREADS, or else the cores that this process may use, up to 16.
size_t default_threads();

struct RunOptions {
  size_t threads = default_threads();

  // Called five times a second from the second second on while the source is read, and then once with
  // nothing.
  std::function<void(std::optional<Progress>)> show_progress;

  Meter* meter = nullptr;

  // The rest is for a job.
  int control = -1;                 // a socket whose other end, by hanging up, stops the run
  std::vector<std::string> routes;  // of each seat; without them, marks are dropped
  // Called in turn with the records that the step's budget pays for. Without it they travel on.
  std::function<void(Reject)> take_skipped;
};

// Runs a source, any filters and a sink to the end, and commits. On failure the sink is aborted and the
// Error, which names its stage, is thrown.
void run(const Stages& stages, const RunOptions& options = {});

}  // namespace filter
