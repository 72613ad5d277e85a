#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "libfilter/io/descriptor.hpp"

namespace filter {

// Bytes in sequence. Readers stack: a file, then unpacking, then a change of encoding.
class Reader {
 public:
  virtual ~Reader() = default;

  // Reads at least one byte, and returns how many: 0 at the end, or nothing if the deadline came first.
  virtual std::optional<size_t> read(std::span<char> into, Deadline deadline) = 0;
};

// Turns `encoding` (a name that iconv knows) into UTF-8. `name` is for messages.
std::unique_ptr<Reader> transcode(std::unique_ptr<Reader> from, const std::string& encoding,
                                  std::string name);

// A reader that turns the bytes of another into different ones.
class ConvertingReader : public Reader {
 public:
  std::optional<size_t> read(std::span<char> into, Deadline deadline) final;

 protected:
  ConvertingReader(std::unique_ptr<Reader> from, std::string name);

  // Takes bytes off the front of `input`, and returns the number written. It is also called with no input,
  // to give up what it holds.
  virtual size_t convert(std::string_view& input, std::span<char> into) = 0;

  // Called at the end of the input, with what convert() left; throws if that is no place to end.
  virtual void check_end(std::string_view rest) = 0;

  [[noreturn]] void fail_input(const std::string& message) const;

 private:
  static constexpr size_t capacity = 256 << 10;

  std::unique_ptr<Reader> from_;
  std::string name_;
  std::unique_ptr<char[]> storage_;
  std::string_view input_;
};

}  // namespace filter
