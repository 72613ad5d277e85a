#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace filter {

// Owns a file descriptor. Negative means none.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  // A descriptor of one's own for a standard stream, or any other that somebody else will close.
  static Descriptor duplicate(int number, std::string_view name);

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

bool is_pipe_or_socket(int descriptor);

// Whether `descriptor` has input, or has within `time`.
bool is_readable(int descriptor, std::chrono::milliseconds time = {});

// Asks for a pipe buffer that holds a whole block. Does nothing to other files.
void widen_pipe(int descriptor);

// Returns false if the reader has gone. `name` is for messages.
bool write_all(int descriptor, std::string_view bytes, std::string_view name);

// For when a run has failed already, and a second error would tell nothing new.
void write_last_words(int descriptor, std::string_view bytes) noexcept;

// Fills `into` unless the file ends first; returns the number of bytes read.
size_t read_at(int descriptor, std::span<char> into, uint64_t offset, std::string_view name);

// Thrown through a thread whose work is no longer wanted. Only the driver catches it.
struct Cancelled {};

using Clock = std::chrono::steady_clock;
using Deadline = std::optional<Clock::time_point>;

// A flag that one thread raises to wake others from waiting on descriptors. It stays raised.
class Alarm {
 public:
  Alarm();
  void raise() const;
  int descriptor() const { return event_.get(); }

  // Waits for input on `descriptor`. Returns false at the deadline; throws Cancelled once raised.
  bool await_input(int descriptor, Deadline deadline) const;

 private:
  Descriptor event_;
};

}  // namespace filter
