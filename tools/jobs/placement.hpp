#pragma once

// Which stages of a pipeline own a process, and which are only called.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/process/pipeline_syntax.hpp"

namespace filter {

enum class Case : uint8_t { none, source, sink, first_filter, every_filter };

// By default every stage is active.
struct Placement {
  Case pattern = Case::none;
  std::vector<size_t> active;  // stages, from 1
};

// From I, II, III or IV. Throws a usage error.
Case parse_case(std::string_view name);

enum class Mode : uint8_t { active, pushed, pulled };
std::string_view name_of(Mode mode);

struct Seat {
  Mode mode;
  size_t process;  // from 1
};

// A seat for each command. Throws a usage error if `placement` names a stage that there is not.
std::vector<Seat> place_stages(const std::vector<Command>& commands, const Placement& placement);

}  // namespace filter
