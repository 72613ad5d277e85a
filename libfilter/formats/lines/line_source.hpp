#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libfilter/formats/lines/widths.hpp"
#include "libfilter/formats/text_source.hpp"
#include "libfilter/record/sample.hpp"

namespace filter {

// With neither a regex nor widths, each line is the field `line`.
struct LineOptions {
  std::optional<std::string> regex;
  std::vector<Width> widths;
  std::string comment;
  ReadingOptions reading;
};

std::unique_ptr<Source> make_line_source(TextOptions text, LineOptions options = {});

}  // namespace filter
