#pragma once

#include <memory>

#include "libfilter/driver/stage.hpp"
#include "tools/jobs/store/history.hpp"

namespace filter {

std::unique_ptr<Source> list_executions(std::unique_ptr<repo::Session> session);
std::unique_ptr<Source> list_steps(std::unique_ptr<repo::Session> session, repo::ExecutionRecord execution);

}  // namespace filter
