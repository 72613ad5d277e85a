#pragma once

#include <cstdint>

#include "libfilter/io/input.hpp"

namespace filter {

// Consumes a document's XML declaration, adding to `line`. Unless the input is `decoded` already, it is
// turned into UTF-8 from the encoding that its byte order mark or its declaration states.
void take_xml_declaration(Input& input, bool decoded, uint64_t& line);

}  // namespace filter
