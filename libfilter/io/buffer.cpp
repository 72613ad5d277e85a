#include "libfilter/io/buffer.hpp"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "libfilter/base/error.hpp"

namespace filter {
namespace {

// AddressSanitizer sees neither the end of a mapping nor a return to the pool. So under it, a buffer that
// need not be shared comes from the heap, with no more room than was asked for.
#ifdef __has_feature
constexpr bool is_sanitized = __has_feature(address_sanitizer);
#else
constexpr bool is_sanitized = false;
#endif

bool is_on_heap(size_t size, const Descriptor& memory) { return is_sanitized && !memory && size <= 16 << 20; }

struct Loans {
  std::atomic<uint32_t> count;
  std::atomic<uint32_t> awaited;
};

Loans& loans_at(char* base) { return *reinterpret_cast<Loans*>(base); }

// A borrower would die of SIGBUS if the size could change under it.
constexpr int seals = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL;

Descriptor make_shared_memory(size_t size) {
  Descriptor memory(memfd_create("sluice", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  const bool made = memory && ftruncate(memory.get(), static_cast<off_t>(size)) == 0 &&
                    fcntl(memory.get(), F_ADD_SEALS, seals) == 0;
  return made ? std::move(memory) : Descriptor();
}

}  // namespace

// Fresh pages cost more than the parsing that fills them, so buffers are kept, by powers of two.
class BufferPool {
 public:
  static BufferPool& instance() {
    // Never destroyed: unmapping it all at exit would only be slower than exiting.
    static auto* const pool = new BufferPool;
    return *pool;
  }

  BufferPtr allocate(size_t capacity) {
    const size_t needed = capacity + Buffer::header_size + padding;
    if (needed > largest) return BufferPtr(new Buffer(needed, {}));
    const size_t size = std::bit_ceil(std::max(needed, smallest));

    std::unique_lock lock(mutex_);
    sharing_ = sharing_ || (may_share_ && size > smallest);
    if (is_sanitized && !sharing_) return BufferPtr(new Buffer(needed, {}));
    auto& idle = idle_[std::countr_zero(size)];
    std::unique_ptr<Buffer> buffer;
    if (idle.empty()) {
      Descriptor memory = sharing_ && shared_ < most_shared ? make_shared_memory(size) : Descriptor();
      if (memory) ++shared_;
      lock.unlock();
      buffer.reset(new Buffer(size, std::move(memory)));
    } else {
      buffer = std::move(idle.back());
      idle.pop_back();
      idle_bytes_ -= size;
      lock.unlock();
    }
    return {buffer.release(), [this](Buffer* done) { take_back(std::unique_ptr<Buffer>(done)); }};
  }

  void prefer_shared() {
    const std::lock_guard lock(mutex_);
    may_share_ = true;
  }

  void note_loan() {
    const std::lock_guard lock(mutex_);
    sharing_ = may_share_;
  }

 private:
  static constexpr size_t smallest = 64 << 10;
  static constexpr size_t largest = 16 << 20;
  static constexpr size_t most_idle_bytes = 96 << 20;
  static constexpr size_t most_shared = 128;

  void take_back(std::unique_ptr<Buffer> buffer) {
    const std::lock_guard lock(mutex_);
    // One that is still on loan must never be written again. Its borrowers keep their own mapping.
    // A private one would keep its batches off the lane, so it goes if a shared one can take its place.
    const bool replaceable = shared_ > 0 && shared_ < most_shared;
    const bool reusable = buffer->is_shared() ? loans_at(buffer->base_).count == 0 : !replaceable;
    if (reusable && idle_bytes_ + buffer->size_ <= most_idle_bytes) {
      idle_bytes_ += buffer->size_;
      idle_[std::countr_zero(buffer->size_)].push_back(std::move(buffer));
    } else if (buffer->is_shared()) {
      --shared_;
    }
  }

  std::mutex mutex_;
  std::array<std::vector<std::unique_ptr<Buffer>>, std::countr_zero(largest) + 1> idle_;
  size_t idle_bytes_ = 0;
  size_t shared_ = 0;
  bool may_share_ = false;
  bool sharing_ = false;  // only once there is much to pass on, as a small run is quicker without
};

Buffer::Buffer(size_t size, Descriptor memory)
    : size_(size), memory_(std::move(memory)), lifetime_(std::make_shared<char>()) {
  const int flags = memory_ ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void* const base = is_on_heap(size, memory_)
                         ? std::calloc(size, 1)
                         : mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, memory_.get(), 0);
  if (base == MAP_FAILED) throw std::bad_alloc();
  base_ = static_cast<char*>(base);
}

Buffer::~Buffer() {
  if (is_on_heap(size_, memory_)) {
    std::free(base_);
  } else {
    munmap(base_, size_);
  }
}

BufferPtr Buffer::allocate(size_t capacity) { return BufferPool::instance().allocate(capacity); }

BufferPtr Buffer::allocate_private(size_t capacity) {
  const size_t size = capacity + header_size + padding;
  // The kernel aligns a mapping to huge pages if its size is a whole number of them.
  BufferPtr buffer(
      new Buffer(size < huge_page / 2 ? size : (size + huge_page - 1) / huge_page * huge_page, {}));
  madvise(buffer->base_, buffer->size_, MADV_HUGEPAGE);
  return buffer;
}

BufferPtr Buffer::attach(Descriptor memory) {
  struct stat status = {};
  if (fstat(memory.get(), &status) != 0 || status.st_size < static_cast<off_t>(header_size + padding) ||
      (fcntl(memory.get(), F_GET_SEALS) & seals) != seals) {
    fail(ErrorClass::system, "the stage before sent unusable shared memory; try SLUICE_LANE=off");
  }
  BufferPtr buffer(new Buffer(static_cast<size_t>(status.st_size), std::move(memory)));
  buffer->attached_ = true;
  BufferPool::instance().note_loan();
  return buffer;
}

void Buffer::prefer_shared() { BufferPool::instance().prefer_shared(); }

void Buffer::lend() const { ++loans_at(base_).count; }

void Buffer::give_back() const {
  Loans& loans = loans_at(base_);
  if (--loans.count == 0 && loans.awaited != 0)
    syscall(SYS_futex, &loans.count, FUTEX_WAKE, 1, nullptr, nullptr, 0);
}

bool Buffer::await_return(std::chrono::milliseconds patience) const {
  Loans& loans = loans_at(base_);
  if (loans.count == 0 || patience.count() == 0) return loans.count == 0;
  const auto deadline = Clock::now() + patience;
  const timespec timeout = {patience.count() / 1000, patience.count() % 1000 * 1'000'000};
  loans.awaited = 1;
  for (uint32_t count = 0; (count = loans.count) != 0 && Clock::now() < deadline;) {
    syscall(SYS_futex, &loans.count, FUTEX_WAIT, count, &timeout, nullptr, 0);
  }
  loans.awaited = 0;
  return loans.count == 0;
}

void Bytes::grow(size_t capacity) {
  BufferPtr larger = Buffer::allocate(std::max(capacity, size_ + size_ / 2));
  copy(larger->data(), view());
  adopt(std::move(larger));
}

}  // namespace filter
