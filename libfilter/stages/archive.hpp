#pragma once

// From standard input to standard output, with the source included.

#include <string>

#include "libfilter/driver/stage.hpp"
#include "libfilter/io/compression.hpp"

namespace filter {

// Compresses bytes as they are, or the record stream as fsink would write it. It waits for the first bytes to
// tell which, unless a `format` asks for records. Level 0 is the usual one.
Stages make_packer(Compression compression, int level, const std::string& format);

// Waits for the first bytes, and throws if they are no such archive.
Stages make_unpacker(Compression compression);

}  // namespace filter
