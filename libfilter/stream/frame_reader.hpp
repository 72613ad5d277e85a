#pragma once

#include <optional>

#include "libfilter/io/input.hpp"
#include "libfilter/stream/demand_line.hpp"
#include "libfilter/stream/frame.hpp"
#include "libfilter/stream/lane.hpp"

namespace filter {

// Takes the frames off one or more record streams that follow each other in an input.
class FrameReader {
 public:
  explicit FrameReader(Input& input)
      : input_(input), lane_(input.descriptor()), demands_(input.descriptor()) {}

  // Returns nothing only at end of file straight after an end frame. Throws on an error frame, and on a
  // stream that stops without either.
  std::optional<IncomingFrame> next();

  // Passes it on to the writers, if they can be reached. Any thread may call it.
  void tell(const Demand& demand) { demands_.tell(demand); }

 private:
  bool begin_stream();
  IncomingFrame read_frame();
  void read_exactly(char* into, size_t size);
  [[noreturn]] void fail_cut_short() const;

  Input& input_;
  LaneReader lane_;
  DemandSender demands_;
  size_t streams_ = 0;
  bool inside_ = false;
};

}  // namespace filter
