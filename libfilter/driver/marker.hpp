#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/driver/supervisor.hpp"

namespace filter {

struct Marking {
  std::string route;         // of the source
  uint64_t chunk = 0;        // 0 for the default
  std::vector<Mark> saved;   // by the sinks that the source feeds
  std::optional<Mark> from;  // the oldest of them, if each sink has one
  bool is_futile = false;  // no mark but the last can reach a sink, and nothing will be checked against that
  std::function<void(const Mark&)> on_end;
};

// The filter right behind a job's source. It counts and hashes the records, and puts a mark behind each chunk
// and wherever a sink has saved one, where it also checks that the input is still the same.
std::unique_ptr<Filter> make_marker(Source& source, Marking marking, Supervisor& supervisor);

}  // namespace filter
