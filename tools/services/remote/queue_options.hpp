#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libfilter/cli/arguments.hpp"

namespace filter::remote {

struct QueueOptions {
  std::string address;
  std::optional<std::string> certificates;
  bool create;
};

inline std::vector<Option> queue_options() {
  return {{"create", 0, "", "make the queue if there is none"},
          {"cacert", 0, "FILE", "trust these certificates, not the system's"}};
}

// The queue is the first of `count` operands.
inline QueueOptions read_queue_options(const Arguments& arguments, size_t count, std::string_view wanted) {
  // They are not repeated in the message, as one may be a URL with a password.
  if (arguments.operands().size() != count) fail_usage("give {}; --help shows how", wanted);
  return {arguments.operands()[0], arguments.text("cacert"), arguments.has("create")};
}

}  // namespace filter::remote
