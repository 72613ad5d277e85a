#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace filter {

// Tells which keys may be among the first few of a stable sort, while the rest are still to come.
class Shortlist {
 public:
  // With more, choosing them would cost what sorting the others does.
  static constexpr size_t longest = 100'000;

  explicit Shortlist(size_t memory) : memory_(memory) {}

  // The positions of those keys that may be among the first `count`, in ascending order. Any number of
  // threads at once, with keys that all come after those admitted so far.
  std::vector<uint32_t> choose(std::span<const std::string_view> keys, size_t count) const;

  // With each chosen key, in input order.
  void admit(std::string_view key, size_t count);

 private:
  size_t memory_;
  size_t bytes_ = 0;
  std::vector<std::string> best_;
  mutable std::mutex mutex_;                // guards the one below
  std::shared_ptr<const std::string> bar_;  // which enough keys have reached; null until then
};

}  // namespace filter
