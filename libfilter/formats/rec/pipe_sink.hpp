#pragma once

#include <memory>

#include "libfilter/driver/stage.hpp"
#include "libfilter/io/descriptor.hpp"

namespace filter {

// Writes the record stream into a pipe or socket, through the lane if the reader is there to meet. The
// first line goes out at once. `threads` sets how many batches may be under way.
std::unique_ptr<Sink> make_pipe_sink(Descriptor pipe, size_t threads);

}  // namespace filter
