#pragma once

// The options that sources of text have in common.

#include <vector>

#include "libfilter/cli/arguments.hpp"
#include "libfilter/formats/text_source.hpp"
#include "libfilter/record/sample.hpp"

namespace filter {

// --encoding and --file-field; with `lines`, also --skip-lines, --skip-last and --comment.
std::vector<Option> text_source_options(bool lines);
inline constexpr Option part_option = {"part", 0, "K/N", "read only the K-th of N even shares"};
// The operands are the files.
TextOptions read_text_options(const Arguments& arguments);

// --decimal-mark, --date-order and --century-from; with `columns`, also --text.
std::vector<Option> reading_options(bool columns);
ReadingOptions read_reading_options(const Arguments& arguments);

}  // namespace filter
