#pragma once

// The record stream, version 1, as sluice-stream(5) specifies it.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/io/buffer.hpp"
#include "libfilter/record/batch.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {

inline constexpr std::string_view stream_name = "sluice-records ";
inline constexpr std::string_view stream_first_line =
    "sluice-records 1: pipe this through fsink to read it\n";

enum class FrameType : uint32_t {
  batch = 1,
  lent_batch = 2,  // its cells are in shared memory
  end = 3,
  error = 4,
  baggage = 5,
};

struct FrameHeader {
  FrameType type;
  uint32_t description_size;
  uint64_t data_size;
  uint64_t checksum;
};

// A frame to write: `head`, then `data`.
struct OutgoingFrame {
  std::string head;
  std::string_view data;
  BufferPtr owner;  // of the data
};

OutgoingFrame make_frame(FrameType type, std::string_view description = {});

// Holds only the selected records, and nothing that the batch's buffers have besides.
OutgoingFrame make_batch_frame(const Batch& batch);
OutgoingFrame make_baggage_frame(const Baggage& baggage);

// Describes a batch whose cells lie in `buffers`, by their places in them.
void describe_lent_batch(const Batch& batch, std::span<const BufferPtr> buffers, WireWriter& wire);

// A frame that has been read, and not yet checked.
struct IncomingFrame {
  FrameHeader header;
  std::string description;
  std::vector<BufferPtr> buffers;  // its data, or what the lane has lent
  size_t lane_prefix = 0;          // the bytes of the description that were for the lane

  void verify() const;
};

// Turns a frame of any type but end and error into a batch, which is vacant if it is only baggage.
// Throws if anything in it is out of bounds.
Batch decode_frame(IncomingFrame frame);

}  // namespace filter
