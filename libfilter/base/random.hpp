#pragma once

#include <cstdint>
#include <string>

namespace filter {

// From the system, so that no other process gets the same, or can guess it.
uint64_t random_number();

// Such a number as 16 hexadecimal digits.
std::string random_name();

}  // namespace filter
