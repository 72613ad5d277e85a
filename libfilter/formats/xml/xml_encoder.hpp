#pragma once

#include "libfilter/formats/encoder.hpp"

namespace filter {

// An element for each record and for each of its fields; a list repeats its element. A record with a
// character that XML cannot hold is rejected.
std::unique_ptr<Encoder> make_xml_encoder(const EncoderOptions& options);

}  // namespace filter
