#pragma once

#include <string>
#include <string_view>

namespace filter {

// Drops the password of every URL in `text`: after the user's name, or as a parameter. What is left still
// works with a password from elsewhere, such as PGPASSWORD.
std::string without_passwords(std::string_view text);

}  // namespace filter
