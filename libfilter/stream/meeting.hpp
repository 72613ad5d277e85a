#pragma once

// How the two ends of a pipe find each other: by abstract sockets that are named after it. Anyone may take
// such a name, or connect to one, so each side checks that the other is the same user.

#include <string>

#include "libfilter/io/descriptor.hpp"

namespace filter {

// The socket name for a pipe, or "" if `descriptor` is no pipe or the lane is off.
std::string lane_name(int descriptor);

// None of these waits. Each returns no descriptor if it fails.
Descriptor listen_at(const std::string& name);
Descriptor connect_to(const std::string& name);
Descriptor accept_from(const Descriptor& listener);

}  // namespace filter
