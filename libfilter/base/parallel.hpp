#pragma once

#include <cstddef>
#include <future>
#include <vector>

namespace filter {

// Calls work(0) to work(count - 1), each on a thread of its own, and rethrows the first failure. For work
// inside one stage; batches get their threads from the driver.
template <typename Work>
void in_parallel(size_t count, Work work) {
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < count; ++i) others.push_back(std::async(std::launch::async, work, i));
  if (count > 0) work(size_t{0});
  for (std::future<void>& other : others) other.get();
}

}  // namespace filter
