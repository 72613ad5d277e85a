#pragma once

#include "libfilter/formats/encoder.hpp"

namespace filter {

// One object on each line, inside an array if `array`.
std::unique_ptr<Encoder> make_json_encoder(const EncoderOptions& options, bool array);

}  // namespace filter
