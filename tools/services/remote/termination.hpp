#pragma once

#include <functional>
#include <thread>

#include "libfilter/io/descriptor.hpp"

namespace filter::remote {

// While it lives, SIGTERM, SIGINT and SIGHUP call `handler` on a thread of its own, unless they were being
// ignored. One in a process at a time.
class TerminationWatch {
 public:
  explicit TerminationWatch(std::function<void(int)> handler);
  ~TerminationWatch();

 private:
  Alarm ending_;
  std::thread thread_;
};

}  // namespace filter::remote
