#pragma once

#include <functional>
#include <memory>

#include "libfilter/driver/stage.hpp"

namespace filter {

// The way into a process of a job. It shows each mark to `note`, in order, and keeps the last one back, as
// that must not wait for filters that hold records.
std::unique_ptr<Filter> make_doorway(std::function<void(const Mark&)> note, bool insists);

// Drops everything up to the mark behind record `start`, and with `before_sink` that mark too, which the sink
// has.
std::unique_ptr<Filter> make_gate(uint64_t start, bool before_sink);

}  // namespace filter
