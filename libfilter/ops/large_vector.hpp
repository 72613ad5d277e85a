#pragma once

#include <sys/mman.h>

#include <new>
#include <vector>

#include "libfilter/base/bytes.hpp"

namespace filter {

// Tables that are read at random are mapped in huge pages: with small ones, nearly every access would first
// have to walk the page table, and no prefetch hides that.
template <typename Element>
struct LargeAllocator {
  using value_type = Element;

  LargeAllocator() = default;
  template <typename Other>
  explicit LargeAllocator(LargeAllocator<Other> /*same*/) {}

  Element* allocate(size_t count) {
    const size_t size = mapped_size(count);
    if (size == 0) return static_cast<Element*>(operator new(count * sizeof(Element), cache_line));
    void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    madvise(memory, size, MADV_HUGEPAGE);
    return static_cast<Element*>(memory);
  }

  void deallocate(Element* elements, size_t count) {
    void* const memory = static_cast<void*>(elements);
    if (mapped_size(count) == 0) return operator delete(memory, cache_line);
    munmap(memory, mapped_size(count));
  }

  bool operator==(const LargeAllocator&) const = default;

 private:
  static constexpr std::align_val_t cache_line{64};

  // 0 if it is too small to be mapped.
  static size_t mapped_size(size_t count) {
    const size_t size = count * sizeof(Element);
    return size < huge_page / 2 ? 0 : (size + huge_page - 1) / huge_page * huge_page;
  }
};

template <typename Element>
using LargeVector = std::vector<Element, LargeAllocator<Element>>;

}  // namespace filter
