#pragma once

#include <cstdint>
#include <string_view>

namespace filter {

enum class Scheduler : uint8_t { systemd, cron };

// Whose notation `when` is in. Throws a usage error if it is neither's, since both pass over a bad time with
// no more than a line in their log. What it accepts needs no quoting.
Scheduler scheduler_of(std::string_view when);

}  // namespace filter
