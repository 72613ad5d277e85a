#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "libfilter/io/buffer.hpp"
#include "libfilter/io/compression.hpp"
#include "libfilter/io/descriptor.hpp"
#include "libfilter/io/reader.hpp"

namespace filter {

// A file or pipe to read, with look-ahead. One thread at a time, except where noted.
class Input {
 public:
  // "-" is standard input. Raising `alarm`, which must outlive the Input, cancels a read that is waiting.
  Input(const std::string& path, const Alarm& alarm);
  Input(Descriptor descriptor, std::string name, const Alarm& alarm);

  // If the rest is gzip or zstd, it is unpacked from here on. Returns which it was.
  Compression unpack();
  void transcode_from(const std::string& encoding);

  // The next `size` bytes, without consuming them; fewer at the end or at the deadline. Valid until the
  // next call.
  std::string_view peek(size_t size, Deadline deadline = {}) { return peek_some(size, size, deadline); }
  // Waits for `least` bytes, but lets each read bring more, up to `most`.
  std::string_view peek_some(size_t least, size_t most, Deadline deadline = {});
  // Consumes bytes that peek() has shown.
  void skip(size_t size) { ahead_start_ += size; }

  // Fills `into`, unless the input ends. With `patience`, also stops that long after the first byte.
  size_t read(std::span<char> into, std::optional<std::chrono::milliseconds> patience = {});

  // Whether the end has been met, so that nothing is left beyond what peek() shows.
  bool exhausted() const { return exhausted_; }

  // A plain file can be read by many threads at once, from descriptor(), starting at position().
  bool is_plain_file() const { return file_size_ > 0 && !converted_; }
  bool is_regular_file() const { return regular_; }
  uint64_t position() const { return taken_ - (ahead_.size() - ahead_start_); }
  int descriptor() const { return descriptor_.get(); }

  const std::string& name() const { return name_; }
  // As stored, before unpacking; 0 if unknown.
  uint64_t file_size() const { return file_size_; }
  // How far into the stored bytes reading has come. Any thread may ask.
  uint64_t bytes_taken() const { return taken_; }

 private:
  // The present reader with the look-ahead put back in front of it, to be wrapped in another.
  std::unique_ptr<Reader> release_reader();

  Descriptor descriptor_;
  std::string name_;
  std::unique_ptr<Reader> reader_;
  Bytes ahead_;
  size_t ahead_start_ = 0;
  std::atomic<uint64_t> taken_ = 0;
  uint64_t file_size_ = 0;
  bool regular_ = false;
  bool converted_ = false;
  bool exhausted_ = false;
};

}  // namespace filter
