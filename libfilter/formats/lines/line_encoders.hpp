#pragma once

#include "libfilter/formats/encoder.hpp"

namespace filter {

// Each record's only field, as it is.
std::unique_ptr<Encoder> make_line_encoder(const EncoderOptions& options);

// Columns of options.widths, with no header. A record that does not fit is rejected.
std::unique_ptr<Encoder> make_fixed_encoder(const EncoderOptions& options);

}  // namespace filter
