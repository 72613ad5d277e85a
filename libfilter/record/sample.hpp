#pragma once

#include <string>
#include <vector>

#include "libfilter/record/batch.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// What the user has said about reading cells. Whatever is open is left to the sample.
struct ReadingOptions {
  DecimalMark mark = DecimalMark::open;
  DateOrder order = DateOrder::open;
  int16_t century_from = 0;
  std::vector<Field> verbatim;

  Style style(Content content) const { return {content, mark, order, century_from}; }
};

// Decides from a file's first records how each column is to be read. `semicolons` says that the file is
// separated by them, as it is where the comma is the decimal mark.
std::vector<Style> decide_styles(const Batch& sample, const ReadingOptions& options, bool semicolons);

}  // namespace filter
