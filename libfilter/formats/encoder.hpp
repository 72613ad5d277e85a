#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libfilter/record/batch.hpp"

namespace filter {

// What the user has asked of a text format. open_sink() refuses what does not apply.
struct EncoderOptions {
  std::optional<char> delimiter;
  std::optional<char> decimal_mark;
  std::optional<std::string> widths;
  std::optional<std::string> root;
  std::optional<std::string> record;
  bool header = true;
  bool crlf = false;

  std::string_view line_end() const { return crlf ? "\r\n" : "\n"; }
};

// Turns batches into the bytes of one format. It knows nothing of files, compression or threads, and can
// serve several files at once.
class Encoder {
 public:
  virtual ~Encoder() = default;

  // Whether the fields must be known before the first record. If so, every batch has exactly those.
  virtual bool has_columns() const { return false; }

  // Whether measure() must see every batch before anything is written.
  virtual bool measures() const { return false; }
  virtual void measure(const Batch& /*batch*/) {}

  // `fields` is empty if the format has no columns, or there were no batches.
  virtual void begin(std::span<const std::string> /*fields*/, Bytes& /*out*/) {}

  // `first` says that no record has been written before. It rejects the records that the format cannot hold.
  // Any number of threads at once.
  virtual void encode(Batch& batch, bool first, Bytes& out) const = 0;

  virtual void end(bool /*empty*/, Bytes& /*out*/) const {}
};

// Writes into Bytes through a pointer that the compiler can keep in a register.
class Pen {
 public:
  explicit Pen(Bytes& out) : at(out.reserve(0)), out_(out), limit_(out.data() + out.buffer()->capacity()) {}
  Pen(const Pen&) = delete;
  Pen& operator=(const Pen&) = delete;
  ~Pen() { out_.advance_to(at); }

  // Makes room for `size` bytes, and the padding behind them.
  void reserve(size_t size) {
    if (static_cast<ptrdiff_t>(size) <= limit_ - at) [[likely]]
      return;
    out_.advance_to(at);
    at = out_.reserve(size);
    limit_ = out_.data() + out_.buffer()->capacity();
  }

  size_t position() const { return static_cast<size_t>(at - out_.data()); }

  char* at;

 private:
  Bytes& out_;
  char* limit_;
};

}  // namespace filter
