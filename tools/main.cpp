// Compiled once for each tool, with SLUICE_TOOL naming the function that describes it.

#include "libfilter/cli/tool.hpp"

namespace filter {
Tool SLUICE_TOOL();  // NOLINT(readability-identifier-naming): a macro
}

int main(int argc, char** argv) { return filter::run_tool(filter::SLUICE_TOOL(), argc, argv); }
