#pragma once

namespace filter {

// The main() of the process that runs one task for frun, here or behind a launcher. See step_channel.hpp.
int serve_step(bool launched);

}  // namespace filter
