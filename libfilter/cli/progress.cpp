#include "libfilter/cli/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "libfilter/io/descriptor.hpp"

namespace filter {

void draw_progress(std::string_view tool, std::optional<Progress> progress) {
  // A job in the background has no business on the terminal.
  if (tcgetpgrp(STDERR_FILENO) != getpgrp()) return;
  // Until something has come, the source may be waiting for the user to type it on this very line.
  if (progress && progress->records == 0 && progress->bytes == 0 && isatty(STDIN_FILENO) != 0)
    progress.reset();
  static bool drawn = false;
  if (!std::exchange(drawn, progress.has_value()) && !progress) return;

  std::string line;
  if (progress) {
    line += fmt::format("{}: {} records", tool, progress->records);
    if (progress->bytes > 0) line += fmt::format(", {} MB", progress->bytes / 1'000'000);
    if (progress->total_bytes > 0)
      line += fmt::format(" ({}%)", std::min<uint64_t>(100, progress->bytes * 100 / progress->total_bytes));
  }
  // A line that wraps cannot be drawn over.
  if (winsize size = {}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    line.resize(std::min<size_t>(line.size(), size.ws_col - 1));
  write_last_words(STDERR_FILENO, fmt::format("\r\033[K{}\r", line));
}

}  // namespace filter
