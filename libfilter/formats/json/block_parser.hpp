#pragma once

#include <functional>

#include "libfilter/formats/text_source.hpp"
#include "libfilter/record/style.hpp"

namespace filter {

// Makes records of a block: of each of its parts, if they are `elements` of an array, and else of its whole
// text. The cells stay where they are. Otherwise as TextParser::parse().
size_t parse_json_block(const Block& block, bool elements, Style strings, Batch& batch,
                        const std::function<void()>& flush);

}  // namespace filter
