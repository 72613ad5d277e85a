#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "libfilter/io/buffer.hpp"
#include "libfilter/io/reader.hpp"

namespace filter {

enum class Compression : uint8_t { none, gzip, zstd };

// By the first four bytes of a file.
Compression compression_of_content(std::string_view start);

// By the extension, which is taken off `name`.
Compression strip_compression_suffix(std::string_view& name);

// Unpacks any number of members, and fails if the last is cut short. `name` is for messages.
std::unique_ptr<Reader> decompress(std::unique_ptr<Reader> from, Compression compression, std::string name);

// Appends `bytes` as one complete member. Members joined end to end are one valid archive, so threads can
// make them side by side. Level 0 is the format's usual one.
void compress(std::string_view bytes, Compression compression, int level, Bytes& out);

}  // namespace filter
