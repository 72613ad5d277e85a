#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "libfilter/cli/tool.hpp"
#include "libfilter/driver/job_part.hpp"
#include "libfilter/driver/meter.hpp"
#include "libfilter/process/control_client.hpp"

namespace filter {

// Gives the tools of one process their place in a pipeline, and runs them.
class Invocation {
 public:
  Invocation(std::span<const ToolCall> calls, size_t active);

  // Returns the exit status.
  int run();

 private:
  bool print_help() const;
  RunOptions choose_options();
  bool run_stages(RunOptions options);
  void assemble(size_t threads);
  void add_tool(size_t position);
  int report(Error error);

  std::span<const ToolCall> calls_;
  size_t active_;
  bool may_stream_;
  bool streams_;
  const Tool* at_work_;  // to blame for an error that names no stage
  bool in_job_ = false;
  bool running_ = false;
  std::vector<Arguments> arguments_;
  std::unique_ptr<ControlClient> control_;
  std::optional<Meter> meter_;
  std::optional<JobPart> part_;
  Stages stages_;
};

}  // namespace filter
