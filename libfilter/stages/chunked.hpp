#pragma once

#include <memory>
#include <optional>

#include "libfilter/driver/stage.hpp"
#include "libfilter/stages/chunk.hpp"

namespace filter {

struct Chunking {
  std::optional<uint64_t> records;  // in a chunk
  size_t jobs;                      // chunks that are run at once
  size_t width;                     // chunks that are held, running or not
  size_t bytes;                     // that end a chunk if `records` is not given, to keep the window small
};

// Cuts the records into chunks, has them run side by side, and passes on what comes of them in order. A mark,
// or a pause of a live input, ends a chunk.
std::unique_ptr<Filter> make_chunked(std::unique_ptr<ChunkRunner> runner, Chunking chunking);

}  // namespace filter
