#pragma once

#include <chrono>
#include <memory>
#include <string_view>

#include "libfilter/base/bytes.hpp"
#include "libfilter/io/descriptor.hpp"

namespace filter {

class Buffer;
using BufferPtr = std::shared_ptr<Buffer>;

// A block of memory that batches point into. `padding` bytes past its capacity may be read and written.
//
// A shared buffer is a sealed memfd that other processes map too. It counts its loans in its own first
// bytes, so a borrower any number of stages away gives it back without a message.
class Buffer {
 public:
  // From the process's pool, to which it returns when the last pointer goes. Pages that are never touched
  // cost nothing, so callers ask for the worst case.
  static BufferPtr allocate(size_t capacity);

  // Outside the pool and never shared: for what is held for long, or filled only once.
  static BufferPtr allocate_private(size_t capacity);

  // Maps another process's shared buffer.
  static BufferPtr attach(Descriptor memory);

  // The pool then hands out shared buffers, as far as the system allows, from the first large one on.
  static void prefer_shared();

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  char* data() const { return base_ + header_size; }
  size_t capacity() const { return size_ - header_size - padding; }
  bool contains(const void* pointer) const { return pointer >= data() && pointer <= data() + capacity(); }

  bool is_shared() const { return static_cast<bool>(memory_); }
  bool is_attached() const { return attached_; }
  int descriptor() const { return memory_.get(); }

  // Expires when the memory is unmapped, which for a pooled buffer is long after its last pointer goes.
  std::weak_ptr<const void> lifetime() const { return lifetime_; }

  // Shared buffers only.
  void lend() const;
  void give_back() const;
  // Whether every loan has come back, waiting up to `patience` for that.
  bool await_return(std::chrono::milliseconds patience) const;

 private:
  friend class BufferPool;

  // Also keeps data() off the start of a page: on some processors the kernel copies many times more slowly
  // between addresses that are within 32 bytes of each other modulo 4096.
  static constexpr size_t header_size = 256;

  Buffer(size_t size, Descriptor memory);

  char* base_;
  size_t size_;
  Descriptor memory_;
  bool attached_ = false;
  std::shared_ptr<const void> lifetime_;
};

// Bytes appended to a pooled buffer that grows as needed.
class Bytes {
 public:
  explicit Bytes(size_t expected = 0) { adopt(Buffer::allocate(expected)); }
  explicit Bytes(BufferPtr buffer) { adopt(std::move(buffer)); }

  // Returns the end, with room for `size` more bytes and the padding. Finish with advance_to().
  char* reserve(size_t size) {
    if (size_ + size > capacity_) grow(size_ + size);
    return data() + size_;
  }
  void advance_to(const char* end) { size_ = static_cast<size_t>(end - data()); }

  void append(std::string_view text) { advance_to(copy(reserve(text.size()), text)); }
  void append(char c) { advance_to(store(reserve(1), c)); }
  void append(size_t count, char c) {
    std::memset(reserve(count), c, count);
    size_ += count;
  }
  void truncate(size_t size) { size_ = size; }

  char* data() const { return data_; }
  size_t size() const { return size_; }
  std::string_view view() const { return {data(), size_}; }
  const BufferPtr& buffer() const { return buffer_; }

 private:
  void grow(size_t capacity);

  void adopt(BufferPtr buffer) {
    data_ = buffer->data();
    capacity_ = buffer->capacity();
    buffer_ = std::move(buffer);
  }

  BufferPtr buffer_;
  char* data_ = nullptr;
  size_t capacity_ = 0;
  size_t size_ = 0;
};

}  // namespace filter
