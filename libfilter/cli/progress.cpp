#include "libfilter/cli/progress.hpp"

#include <unistd.h>

#include <algorithm>

#include "libfilter/io/descriptor.hpp"

namespace filter {

void draw_progress(std::string_view tool, std::optional<Progress> progress) {
  // A job in the background has no business on the terminal.
  if (tcgetpgrp(STDERR_FILENO) != getpgrp()) return;
  std::string line = "\r\033[K";
  if (progress) {
    line += fmt::format("{}: {} records", tool, progress->records);
    if (progress->bytes > 0) line += fmt::format(", {} MB", progress->bytes / 1'000'000);
    if (progress->total_bytes > 0)
      line += fmt::format(" ({}%)", std::min<uint64_t>(100, progress->bytes * 100 / progress->total_bytes));
    line += '\r';
  }
  write_last_words(STDERR_FILENO, line);
}

}  // namespace filter
