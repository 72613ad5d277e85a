#include "libfilter/ops/shortlist.hpp"

#include <algorithm>

namespace filter {
namespace {

size_t size_of(const std::string& key) { return 2 * sizeof(std::string) + key.size(); }

}  // namespace

std::vector<uint32_t> Shortlist::choose(std::span<const std::string_view> keys, size_t count) const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const std::string> bar = bar_;
  lock.unlock();
  std::vector<uint32_t> chosen;
  for (uint32_t position = 0; position < keys.size(); ++position) {
    if (!bar || keys[position] < *bar) chosen.push_back(position);
  }
  if (chosen.size() <= count) return chosen;
  std::ranges::nth_element(chosen, chosen.begin() + static_cast<ptrdiff_t>(count), {},
                           [&](uint32_t position) { return std::pair(keys[position], position); });
  chosen.resize(count);
  std::ranges::sort(chosen);
  return chosen;
}

void Shortlist::admit(std::string_view key, size_t count) {
  // With no room, the bar stays where it is.
  if (bytes_ > memory_) return;
  bytes_ += size_of(best_.emplace_back(key));
  if (best_.size() < 2 * count) return;
  std::ranges::nth_element(best_, best_.begin() + static_cast<ptrdiff_t>(count - 1));
  for (; best_.size() > count; best_.pop_back()) bytes_ -= size_of(best_.back());
  const std::lock_guard lock(mutex_);
  bar_ = std::make_shared<const std::string>(best_.back());
}

}  // namespace filter
