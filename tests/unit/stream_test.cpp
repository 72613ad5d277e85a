#include <gtest/gtest.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "libfilter/formats/rec/rec_source.hpp"
#include "libfilter/stream/frame.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

// The second record lacks a field, so that the frame has shapes too.
Table sample() { return {{"one", "1"}, {"two"}, {"", "é"}}; }

std::string bytes_of(const OutgoingFrame& frame) { return frame.head + std::string(frame.data); }

std::string stream_of(const std::string& frames) {
  return std::string(stream_first_line) + frames + bytes_of(make_frame(FrameType::end));
}

Table read_stream(std::string_view bytes) {
  const ScratchFile file(bytes);
  return read_all(make_rec_source(file.path()));
}

// As sluice-stream(5) has it, without the writer's code.
std::string frame_by_the_manual(uint32_t type, const std::string& description, const std::string& data) {
  WireWriter header;
  header.put(type);
  header.put(static_cast<uint32_t>(description.size()));
  header.put(static_cast<uint64_t>(data.size()));
  header.put<uint64_t>(XXH3_64bits_withSeed(
      data.data(), data.size(), XXH3_64bits_withSeed(description.data(), description.size(), type)));
  return header.bytes() + description + data;
}

TEST(Stream, TheManualsExampleIsRead) {
  using namespace std::string_literals;
  const std::string description =
      "\1\0"
      "\2\0\0\0"
      "\1\0\0\0"
      "\1\0\0\0n"
      "\2\0\0\0\0\0"
      "\0\0\0\0"
      "\0\0\0\0"
      "\0\0\0\0"
      "\0\0\0\0\0\0\0\0"
      "\0\0\0\0"s;
  const std::string data =
      "\x0c\0\0\0"
      "\x0f\0\0\0"
      "\x12\0\0\0"
      "42\2"
      "hi\5"s;
  EXPECT_EQ(read_stream("sluice-records 1: pipe this through fsink to read it\n" +
                        frame_by_the_manual(1, description, data) + frame_by_the_manual(3, "", "")),
            (Table{{"42"}, {"hi"}}));
}

TEST(Stream, OnlyTheSelectedRecordsTravel) {
  Batch batch = batch_of(sample());
  batch.rows = {1, 2};
  const std::string stream = stream_of(bytes_of(make_batch_frame(batch)));
  EXPECT_EQ(stream.find("one"), std::string::npos);
  EXPECT_EQ(read_stream(stream), (Table{{"two"}, {"", "é"}}));
}

TEST(Stream, StreamsMayFollowEachOther) {
  const std::string stream = stream_of(bytes_of(make_batch_frame(batch_of({{"a"}}))));
  EXPECT_EQ(read_stream(stream + stream_of("") + stream), (Table{{"a"}, {"a"}}));
}

TEST(Stream, AnErrorFrameIsAFailure) {
  EXPECT_THROW(read_stream(stream_of(bytes_of(make_frame(FrameType::error, "why")))), Error);
}

TEST(Stream, EveryTruncationIsRefused) {
  const std::string stream = stream_of(bytes_of(make_batch_frame(batch_of(sample()))));
  ASSERT_EQ(read_stream(stream), sample());
  for (size_t size = 0; size < stream.size(); ++size) {
    const std::string part = stream.substr(0, size);
    EXPECT_THROW(read_stream(part), Error) << size;
    if (size == 0) continue;
    EXPECT_THROW(read_stream(stream + part), Error) << size;
    EXPECT_THROW(read_stream(part + stream), Error) << size;
  }
}

TEST(Stream, EveryFlippedBitIsRefused) {
  const std::string stream = stream_of(bytes_of(make_batch_frame(batch_of(sample()))));
  for (size_t bit = 0; bit < stream.size() * 8; ++bit) {
    std::string damaged = stream;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
    EXPECT_THROW(read_stream(damaged), Error) << "byte " << bit / 8 << ", bit " << bit % 8;
  }
}

// A faulty writer's checksums are right.
TEST(Stream, AFrameThatPointsOutsideItselfIsRefused) {
  const OutgoingFrame frame = make_batch_frame(batch_of(sample()));
  const std::string description = frame.head.substr(sizeof(FrameHeader));
  const std::string data(frame.data);
  ASSERT_EQ(read_stream(stream_of(frame_by_the_manual(1, description, data))), sample());

  for (size_t size = 0; size < description.size(); ++size)
    EXPECT_THROW(read_stream(stream_of(frame_by_the_manual(1, description.substr(0, size), data))), Error)
        << size;
  for (size_t size = 0; size < data.size(); ++size)
    EXPECT_THROW(read_stream(stream_of(frame_by_the_manual(1, description, data.substr(0, size)))), Error)
        << size;
  constexpr size_t index_entries = 3 * 2 + 1;
  for (size_t entry = 0; entry < index_entries; ++entry) {
    std::string damaged = data;
    store(&damaged[entry * sizeof(uint32_t)], uint32_t{1} << 20);
    EXPECT_THROW(read_stream(stream_of(frame_by_the_manual(1, description, damaged))), Error) << entry;
  }
}

}  // namespace
}  // namespace filter
