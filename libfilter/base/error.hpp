#pragma once

#include <fmt/core.h>
// Newer versions have fmt::format only in the larger header.
#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace filter {

// The first six are the classes of bad records that users see, and may skip or retry.
enum class ErrorClass : uint8_t {
  parse,
  eval,
  invalid,
  constraint,
  transient,
  command,
  usage,     // the command line is wrong: exit status 2
  system,    // the surroundings failed: a file, the disk, a damaged stream
  upstream,  // an earlier process failed and has said why, so this one stays quiet
};

std::string_view name_of(ErrorClass kind);

struct Place {
  std::string file;
  uint64_t line = 0;  // from 1; 0 if unknown
};

class Error : public std::runtime_error {
 public:
  Error(ErrorClass kind, const std::string& message, Place place = {})
      : std::runtime_error(message), kind(kind), place(std::move(place)) {}

  // "STAGE: FILE:LINE: message", with the parts that are known.
  std::string describe() const;
  int exit_status() const { return kind == ErrorClass::usage ? 2 : 1; }

  ErrorClass kind;
  Place place;
  std::string stage;  // filled in by the driver
};

template <typename... Arguments>
[[noreturn]] void fail(ErrorClass kind, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(kind, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <typename... Arguments>
[[noreturn]] void fail_usage(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  fail(ErrorClass::usage, format, std::forward<Arguments>(arguments)...);
}

// Throws "ACTION NAME: " followed by the text of errno.
[[noreturn]] void fail_errno(std::string_view action, std::string_view name = {});

// The exception being handled, as an Error. Call it only inside a catch block.
Error current_error();

// Writes one line to standard error. Every message of every tool goes through here.
void print_message(std::string_view line);

// Tells the user of something that is no failure.
void note(std::string_view stage, std::string_view text);

}  // namespace filter
