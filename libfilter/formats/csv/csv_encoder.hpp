#pragma once

#include "libfilter/formats/encoder.hpp"

namespace filter {

// `delimiter` applies unless the options name one.
std::unique_ptr<Encoder> make_csv_encoder(const EncoderOptions& options, char delimiter);

}  // namespace filter
