#pragma once

#include "libfilter/stream/mark.hpp"

namespace filter {

// Deletes a sink's mark, and whatever it has written but not published. It does nothing if they have gone
// already, or now belong to another visit. Throws if the place cannot be reached.
void forget_mark(const Receipt& receipt);

}  // namespace filter
