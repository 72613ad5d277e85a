#pragma once

// A run of neighbouring records that a pipeline works on by itself, and what comes of that.

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/record/batch.hpp"

namespace filter {

// Of the record stream of a chunk, and of what a pipeline makes of it.
inline constexpr size_t most_chunk_bytes = size_t{256} << 20;
// The memory that even the smallest batch takes.
inline constexpr size_t least_batch_bytes = 4096;

struct Chunk {
  std::vector<Batch> batches;

  size_t records() const;
  // Of the first record.
  Place place() const;
  std::pair<Chunk, Chunk> halves() const;

  // As a record stream.
  std::string encode() const;
  // From any number of streams, which may come from anywhere: throws unless they are whole and sound. Their
  // baggage is dropped.
  static Chunk decode(std::string_view streams);
  // The batches that are whole, up to where the streams fail or break off.
  static Chunk salvage(std::string_view streams);
};

// What is the same for all the chunks of a run.
struct ChunkTerms {
  std::set<ErrorClass> skippable;
  std::string now;  // for SLUICE_NOW
};

struct ChunkOutcome {
  std::string records;  // record streams; none if the pipeline ends in a sink
  std::vector<Reject> skipped;
  std::string messages;          // from standard error, without the failure's own
  std::optional<Error> failure;  // with a stage if one of the tools has named it
  std::string
      before_failure;  // in place of `records`: what was written up to a failure that a tool has named
};

// Where chunks are worked on.
class ChunkRunner {
 public:
  virtual ~ChunkRunner() = default;

  // Called once, before the first chunk.
  virtual void start() {}

  // Called on many threads at once. It throws only if the fault is not the pipeline's.
  virtual ChunkOutcome run(const Chunk& chunk, const ChunkTerms& terms) = 0;

  // Makes every run() throw soon, now and from now on. Called from another thread.
  virtual void cancel() = 0;
};

}  // namespace filter
