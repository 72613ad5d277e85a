#pragma once

#include <memory>

#include "libfilter/driver/stage.hpp"
#include "libfilter/formats/encoder.hpp"

namespace filter {

// Every record, uncut, in aligned columns.
std::unique_ptr<Encoder> make_table_encoder(const EncoderOptions& options);

// What fits the terminal on standard output: the first and last records of a long result, and the count.
std::unique_ptr<Sink> make_terminal_sink();

}  // namespace filter
