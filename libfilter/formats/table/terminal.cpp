#include "libfilter/formats/table/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace filter {

Terminal output_terminal() {
  Terminal terminal;
  winsize size = {};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return terminal;
  if (size.ws_col > 0) terminal.width = size.ws_col;
  if (size.ws_row > 0) terminal.height = size.ws_row;
  const char* const refusal = std::getenv("NO_COLOR");
  const char* const kind = std::getenv("TERM");
  terminal.colour =
      (refusal == nullptr || *refusal == '\0') && (kind == nullptr || std::string_view(kind) != "dumb");
  return terminal;
}

}  // namespace filter
