#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/formats/lines/widths.hpp"

namespace filter {

// Finds the cells of a line. One thread at a time.
class LineSplitter {
 public:
  virtual ~LineSplitter() = default;

  // Sets one cell for each name to a part of `line`, which has padding behind it. Returns false if the line
  // is laid out otherwise.
  virtual bool split(std::string_view line, std::span<std::string_view> cells) = 0;

  // What is wrong with a line that split() has refused, and the remedy.
  virtual std::string describe_misfit(std::string_view line) const = 0;

  std::vector<std::string> names;
};

std::unique_ptr<LineSplitter> make_regex_splitter(const std::string& pattern);
std::unique_ptr<LineSplitter> make_width_splitter(std::vector<Width> widths);

}  // namespace filter
