#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace filter {

// Two lower-case digits for each byte.
std::string to_hex(std::string_view bytes);
// The same, into room for them. Returns the end.
char* write_hex(char* to, std::string_view bytes);

// Nothing unless it is all pairs of digits.
std::optional<std::string> from_hex(std::string_view digits);

}  // namespace filter
