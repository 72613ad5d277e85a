#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace filter {

// Two lower-case digits for each byte.
std::string to_hex(std::string_view bytes);

// Nothing unless it is all pairs of digits.
std::optional<std::string> from_hex(std::string_view digits);

}  // namespace filter
