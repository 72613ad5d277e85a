#pragma once

#include <cstddef>

namespace filter {

// What standard output can show. Anything but a terminal has these sizes, and no colour.
struct Terminal {
  size_t width = 80;
  size_t height = 24;
  bool colour = false;
};

Terminal output_terminal();

}  // namespace filter
