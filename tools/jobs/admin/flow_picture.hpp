#pragma once

#include <functional>
#include <string>

#include "tools/jobs/admin/html.hpp"
#include "tools/jobs/store/outline.hpp"

namespace filter {

// What became of a step.
struct Verdict {
  std::string status;  // the class that colours it; empty if it has not run
  Html details;
};

// Boxes from top to bottom, laid out by the style sheet of report_style.hpp. `judge` takes a step's name in
// the repository.
Html picture_of(const Outline& outline, const std::function<Verdict(const std::string&)>& judge);

}  // namespace filter
