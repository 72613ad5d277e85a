#pragma once

// What fremote and fworker say to each other. Anybody who can write to a queue may have sent it, so decoding
// throws on whatever is not whole and sound.

#include <chrono>
#include <string>
#include <string_view>

#include "libfilter/stages/chunk.hpp"

namespace filter::remote {

// Whether it is a message of this release at all, sound or not.
bool is_ours(std::string_view message);

struct Request {
  uint64_t run = 0;  // random
  uint64_t number = 0;
  std::string reply_queue;
  uint32_t most_reply_bytes = 0;
  std::chrono::milliseconds pulse{};  // how often the worker says that it is still at work
  ChunkTerms terms;
  std::string_view records;  // a packed record stream

  std::string encode() const;
  // It points into `message`.
  static Request decode(std::string_view message);
};

struct Reply {
  enum class Kind : uint8_t { working, part };

  uint64_t run = 0;
  uint64_t number = 0;
  uint64_t attempt = 0;  // random, and new each time that a worker takes the request
  Kind kind = Kind::working;
  // An Answer travels in as many parts as the broker's limit takes.
  uint32_t part = 0;
  uint32_t parts = 0;
  std::string_view bytes;

  std::string encode() const;
  // It points into `message`.
  static Reply decode(std::string_view message);
};

struct Answer {
  std::string worker;  // its host
  ChunkOutcome outcome;

  std::string encode() const;
  static Answer decode(std::string_view bytes);
};

// The most that anything packed may hold: a chunk's records, and room for the rest of an Answer.
inline constexpr size_t most_unpacked_bytes = most_chunk_bytes + (size_t{16} << 20);

// As zstd.
std::string pack(std::string_view bytes);
std::string unpack(std::string_view packed);

}  // namespace filter::remote
