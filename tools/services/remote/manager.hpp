#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "libfilter/stages/chunk.hpp"
#include "tools/services/remote/queue_options.hpp"

namespace filter::remote {

struct ManagerOptions {
  QueueOptions queue;
  std::optional<std::string> reply_queue;
  std::chrono::seconds timeout;
  size_t retries;  // of a chunk that fails
};

// Has chunks run by the workers of a queue.
std::unique_ptr<ChunkRunner> make_manager(const ManagerOptions& options);

}  // namespace filter::remote
