#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>

#include "libfilter/cli/invocation.hpp"
#include "libfilter/process/program.hpp"

namespace filter {
namespace {

[[gnu::used, gnu::section(".note.sluice"), gnu::aligned(4)]] constexpr ToolMark tool_mark;

}  // namespace

void prepare_process() {
  // A closed reader and a file over its size limit are then errors of write(), which are handled.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // If a standard stream is closed, the next file opened would become it. Opened the wrong way round, these
  // fail when used.
  for (int descriptor = 0; descriptor < 3; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == 0 ? O_WRONLY : O_RDONLY);
  }
  // Once there are threads, each growth of the table of descriptors stops them all for some 15 ms.
  if (const int high = fcntl(STDIN_FILENO, F_DUPFD, 511); high >= 0) close(high);
  // A stage that is woken then waits for a core, rather than take one from the stage that is feeding it.
  if (const sched_param none = {}; sched_getscheduler(0) == SCHED_OTHER)
    sched_setscheduler(0, SCHED_BATCH, &none);
  // Memory that one batch frees, the next needs again; returning it to the system in between costs page
  // faults.
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  mallopt(M_TOP_PAD, 1 << 20);
}

int run_tools(std::span<const ToolCall> calls, size_t active) {
  prepare_process();
  return Invocation(calls, active).run();
}

int run_tool(const Tool& tool, int argc, char** argv) {
  const ToolCall call = {&tool, {argv + 1, argv + argc}};
  return run_tools({&call, 1}, 0);
}

}  // namespace filter
