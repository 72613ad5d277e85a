#include "libfilter/stages/chunk.hpp"

#include "libfilter/io/memory_file.hpp"
#include "libfilter/stream/frame_reader.hpp"

namespace filter {
namespace {

void read_batches(std::string_view streams, Chunk& chunk) {
  if (streams.empty()) return;
  // The reader would unpack an archive, whatever its size.
  if (!streams.starts_with(stream_name)) fail_damaged();
  const Alarm never;
  Input input(make_memory_file(streams), "a chunk", never);
  FrameReader frames(input);
  size_t overhead = 0;
  while (std::optional<IncomingFrame> frame = frames.next()) {
    if (frame->header.type == FrameType::baggage) continue;
    if (frame->header.type != FrameType::batch) fail_damaged();
    // Tiny batches, and records without fields, take up far more memory here than in the stream.
    const Batch& batch = chunk.batches.emplace_back(decode_frame(std::move(*frame)));
    overhead += least_batch_bytes + batch.rows.size() * sizeof(uint32_t);
    if (overhead > 2 * most_chunk_bytes)
      fail(ErrorClass::system, "a chunk, or its result, has too many records; give a smaller --chunk");
  }
}

}  // namespace

size_t Chunk::records() const {
  size_t count = 0;
  for (const Batch& batch : batches) count += batch.rows.size();
  return count;
}

Place Chunk::place() const {
  for (const Batch& batch : batches) {
    if (!batch.rows.empty()) return batch.origin.place(batch.rows[0]);
  }
  return {};
}

std::pair<Chunk, Chunk> Chunk::halves() const {
  std::pair<Chunk, Chunk> halves;
  size_t wanted = records() / 2;
  for (const Batch& batch : batches) {
    const auto middle = batch.rows.begin() + static_cast<ptrdiff_t>(std::min(wanted, batch.rows.size()));
    wanted -= static_cast<size_t>(middle - batch.rows.begin());
    if (middle != batch.rows.begin())
      halves.first.batches.emplace_back(batch).rows.assign(batch.rows.begin(), middle);
    if (middle != batch.rows.end())
      halves.second.batches.emplace_back(batch).rows.assign(middle, batch.rows.end());
  }
  return halves;
}

std::string Chunk::encode() const {
  std::string stream(stream_first_line);
  for (const Batch& batch : batches) {
    const OutgoingFrame frame = make_batch_frame(batch);
    stream += frame.head;
    stream += frame.data;
  }
  stream += make_frame(FrameType::end).head;
  return stream;
}

Chunk Chunk::decode(std::string_view streams) {
  Chunk chunk;
  read_batches(streams, chunk);
  return chunk;
}

Chunk Chunk::salvage(std::string_view streams) {
  Chunk chunk;
  try {
    read_batches(streams, chunk);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the caller knows of the failure
  }
  return chunk;
}

}  // namespace filter
