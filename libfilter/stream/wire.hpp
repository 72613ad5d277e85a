#pragma once

// Numbers, strings and arrays inside a frame: little-endian, with a 32-bit count before each string or array.

#include <string>
#include <string_view>
#include <vector>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/error.hpp"

namespace filter {

[[noreturn]] inline void fail_damaged() { fail(ErrorClass::system, "the record stream is damaged"); }

class WireWriter {
 public:
  template <typename Trivial>
  void put(Trivial value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  // Quicker than one by one.
  template <typename... Trivial>
  void put_all(Trivial... values) {
    std::array<char, (sizeof values + ...)> all;
    char* to = all.data();
    ((to = store(to, values)), ...);
    put(all);
  }

  void put_count(size_t count) { put(static_cast<uint32_t>(count)); }

  void put_text(std::string_view text) {
    put_count(text.size());
    bytes_ += text;
  }

  template <typename Trivial>
  void put_array(const std::vector<Trivial>& values) {
    put_count(values.size());
    put_elements(values);
  }

  template <typename Trivial>
  void put_elements(const std::vector<Trivial>& values) {
    bytes_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Trivial));
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

// Throws rather than read past the end.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  template <typename Trivial>
  Trivial get() {
    return load<Trivial>(take(sizeof(Trivial)).data());
  }

  // An enumeration of one byte, up to `last`.
  template <typename Enumeration>
  Enumeration get_choice(Enumeration last) {
    const auto number = get<uint8_t>();
    if (number > static_cast<uint8_t>(last)) fail_damaged();
    return static_cast<Enumeration>(number);
  }

  // Of things that take at least a byte each, so that a wrong count cannot claim much memory.
  size_t get_count() {
    const auto count = get<uint32_t>();
    if (count > rest_.size()) fail_damaged();
    return count;
  }

  std::string_view get_text() { return take(get_count()); }

  template <typename Trivial>
  std::vector<Trivial> get_array() {
    const std::string_view bytes = take(get_count() * sizeof(Trivial));
    std::vector<Trivial> values(bytes.size() / sizeof(Trivial));
    copy(reinterpret_cast<char*>(values.data()), bytes);
    return values;
  }

  std::string_view rest() const { return rest_; }

 private:
  std::string_view take(size_t size) {
    if (size > rest_.size()) fail_damaged();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace filter
