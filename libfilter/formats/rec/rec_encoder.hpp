#pragma once

#include "libfilter/formats/encoder.hpp"

namespace filter {

// The record stream, to be saved.
std::unique_ptr<Encoder> make_rec_encoder();

}  // namespace filter
