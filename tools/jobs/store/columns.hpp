#pragma once

// How the repository spells what it stores.

#include <cstdint>
#include <string>
#include <string_view>

#include "tools/jobs/repository.hpp"

namespace filter::repo {

// A condition on `status`: as far as the repository knows, it is still running.
inline constexpr std::string_view unfinished = "status IN ('STARTING', 'STARTED', 'STOPPING')";
inline bool is_unfinished(Status status) { return status <= Status::stopping; }

Status parse_status(std::string_view name);

// Microseconds since 1970.
int64_t present_time();

// A JSON object of strings.
std::string encode_values(const Values& values);
Values decode_values(std::string_view json);

// Lines of printable UTF-8 without passwords, cut to a few kilobytes.
std::string storable(std::string_view text);

}  // namespace filter::repo
