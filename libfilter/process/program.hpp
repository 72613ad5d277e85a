#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace filter {

struct Program {
  std::string path;
  // Made with run_tool(), so that it says why it fails, passes the failure down the record stream, and takes
  // a closed reader for no failure.
  bool is_tool = false;
};

// Looks beside the running executable, so that tools of one version stay together, and then in PATH. A name
// with a slash is a path. Throws a usage error if there is no such program.
Program find_program(const std::string& name);

// The ELF note by which a tool is known without running it. Neither its name nor its folder would do: `false`
// may lie beside `fsink` in /usr/bin.
struct ToolMark {
  uint32_t owner_size = 12;
  uint32_t description_size = 0;
  uint32_t type = 1;
  std::array<char, 12> owner = {"sluice-tool"};
};

// Set for a tool whose standard output is for people even if it is a pipe: it behaves as if `| fsink`
// followed.
inline constexpr const char* final_output_variable = "SLUICE_FINAL_OUTPUT";

}  // namespace filter
