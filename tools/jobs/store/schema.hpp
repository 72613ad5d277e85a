#pragma once

#include <memory>
#include <string>

#include "tools/jobs/store/session.hpp"

namespace filter::repo {

// What messages about it start with.
inline constexpr std::string_view subject = "job repository";

// By path or URL. Throws if it is of a newer version, or if there is none and `create` is false.
std::unique_ptr<Session> open_repository(const std::string& location, bool create);

}  // namespace filter::repo
