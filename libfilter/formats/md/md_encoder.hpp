#pragma once

#include "libfilter/formats/encoder.hpp"

namespace filter {

// A Markdown table, whose cells render as the text that they hold.
std::unique_ptr<Encoder> make_md_encoder(const EncoderOptions& options);

}  // namespace filter
