#pragma once

// The shape of a job, for drawing it. Each execution keeps its own, since the file may change. It has no
// commands, which may hold secrets.

#include <string>
#include <string_view>
#include <vector>

#include "tools/jobs/job.hpp"

namespace filter {

struct OutlineStep {
  std::string name;
  Step::Kind kind = Step::Kind::sh;
  bool partitioned = false;
  // An empty pattern stands for any other success. A target step without a name is the end of the flow.
  std::vector<Transition> exits;
  std::vector<OutlineStep> steps;  // of a flow, split or nested job
};
using Outline = std::vector<OutlineStep>;

Outline outline_of(const Job& job);

// As a job file spells them: "sh, partitioned", "fail:load".
std::string describe_kind(const OutlineStep& step);
std::string describe(const Target& target);

std::string encode_outline(const Outline& outline);
Outline decode_outline(std::string_view bytes);

}  // namespace filter
