#pragma once

// The way back along a pipe, on which its reader tells the writer what it will look at.

#include <mutex>
#include <optional>
#include <string>

#include "libfilter/io/descriptor.hpp"
#include "libfilter/record/demand.hpp"

namespace filter {

// The writer's end. It must exist before the stream begins.
class DemandListener {
 public:
  explicit DemandListener(int pipe);

  // Readable when there is something to receive; or -1.
  int descriptor() const { return listener_.get(); }
  std::optional<Demand> receive() const;

 private:
  Descriptor listener_;
};

// The reader's end. Any number of threads at once.
class DemandSender {
 public:
  explicit DemandSender(int pipe) : pipe_(pipe) {}

  void tell(const Demand& demand);
  // Call it as each stream begins, since its writer is listening only from then on.
  void greet_writer();

 private:
  void send() const;

  int pipe_;
  std::mutex mutex_;
  std::string message_;
  bool has_writer_ = false;
};

}  // namespace filter
