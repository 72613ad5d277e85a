// frun starts itself to host passive stages, and to run the steps of a job.

#include "tools/jobs/hosted_tools.hpp"
#include "tools/jobs/steps/serve_step.hpp"
#include "tools/jobs/steps/step_channel.hpp"

namespace filter {
Tool frun_tool();
}

int main(int argc, char** argv) {
  using namespace filter;
  if (argc > 1 && argv[1] == host_argument)
    return host_stages(std::vector<std::string>(argv + 2, argv + argc));
  if (argc == 2 && (argv[1] == step_argument || argv[1] == launched_step_argument)) {
    prepare_process();
    return serve_step(argv[1] == launched_step_argument);
  }
  return run_tool(frun_tool(), argc, argv);
}
