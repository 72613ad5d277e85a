// Apart from unicode.cpp, so that only the tools that check text load simdjson.

#include <simdjson.h>

#include "libfilter/base/unicode.hpp"

namespace filter {

bool is_valid_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

}  // namespace filter
