// frun starts itself to host passive stages.

#include "tools/jobs/hosted_tools.hpp"

namespace filter {
Tool frun_tool();
}

int main(int argc, char** argv) {
  using namespace filter;
  if (argc > 1 && argv[1] == host_argument)
    return host_stages(std::vector<std::string>(argv + 2, argv + argc));
  return run_tool(frun_tool(), argc, argv);
}
