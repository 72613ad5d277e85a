#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "libfilter/cli/budget_option.hpp"
#include "libfilter/cli/progress.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/driver/run.hpp"
#include "libfilter/formats/open_sink.hpp"
#include "libfilter/formats/rec/pipe_sink.hpp"
#include "libfilter/formats/rec/rec_source.hpp"
#include "libfilter/process/program.hpp"
#include "libfilter/version.hpp"

namespace filter {
namespace {

[[gnu::used, gnu::section(".note.sluice"), gnu::aligned(4)]] constexpr ToolMark tool_mark;

void prepare_process() {
  // A closed reader and a file over its size limit are then errors of write(), which are handled.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // If a standard stream is closed, the next file opened would become it. Opened the wrong way round, these
  // fail when used.
  for (int descriptor = 0; descriptor < 3; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == 0 ? O_WRONLY : O_RDONLY);
  }
  // A stage that is woken then waits for a core, rather than take one from the stage that is feeding it.
  if (const sched_param none = {}; sched_getscheduler(0) == SCHED_OTHER)
    sched_setscheduler(0, SCHED_BATCH, &none);
  // Memory that one batch frees, the next needs again; returning it to the system in between costs page
  // faults.
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  mallopt(M_TOP_PAD, 1 << 20);
}

bool output_takes_records() {
  const bool is_final = std::getenv(final_output_variable) != nullptr;
  // It is meant for this process, and not for those that it spawns.
  unsetenv(final_output_variable);
  return !is_final && is_pipe_or_socket(STDOUT_FILENO);
}

// Gives a source or a filter its place in the shell's pipeline.
class Invocation {
 public:
  explicit Invocation(const Tool& tool)
      : tool_(tool), streams_(output_takes_records() && tool.role != Role::sink) {}

  int run(std::span<const std::string> words) {
    try {
      const Arguments arguments(words, all_options(tool_));
      if (arguments.has("help") || arguments.has("version")) {
        write_all(
            STDOUT_FILENO,
            arguments.has("help") ? help_text(tool_) : fmt::format("{} (Sluice) {}\n", tool_.name, version),
            "standard output");
        return 0;
      }
      RunOptions options = {read_threads(arguments), nullptr};
      if (tool_.role == Role::source && isatty(STDERR_FILENO) != 0) {
        options.show_progress = [this](std::optional<Progress> progress) {
          draw_progress(tool_.name, progress);
        };
      }
      assemble(arguments, options.threads);
      running_ = true;
      filter::run(stages_, options);
      // The reader commits at end of file, and need not wait while our memory is freed.
      stages_.sink.reset();
      close(STDOUT_FILENO);
      return 0;
    } catch (const std::exception&) {
      return report(current_error());
    }
  }

 private:
  void assemble(const Arguments& arguments, size_t threads) {
    // The stream is begun before anything can fail, so that the reader learns of it even if we are killed.
    if (streams_)
      stages_.sink = make_pipe_sink(Descriptor::duplicate(STDOUT_FILENO, "standard output"), threads);
    stages_.append(make_stages(tool_, arguments));
    if (!stages_.source) {
      if (isatty(STDIN_FILENO) != 0)
        fail_usage("this reads records from a pipe, as in: csvsrc FILE | {} ...", tool_.name);
      stages_.source = make_rec_source("-");
    }
    if (!stages_.sink) stages_.append(open_sink({}));
    stages_.for_each([&](Stage& stage) { stage.name = tool_.name; });
  }

  int report(Error error) {
    if (error.stage.empty()) error.stage = tool_.name;
    if (error.kind != ErrorClass::upstream) print_message(error.describe());
    if (streams_ && !running_) {
      if (!stages_.sink) stages_.sink = make_pipe_sink(Descriptor(STDOUT_FILENO), 1);
      stages_.sink->abort(error);
    }
    return error.exit_status();
  }

  const Tool& tool_;
  bool streams_;
  bool running_ = false;
  Stages stages_;
};

}  // namespace

int run_tool(const Tool& tool, int argc, char** argv) {
  prepare_process();
  return Invocation(tool).run(std::vector<std::string>(argv + 1, argv + argc));
}

}  // namespace filter
