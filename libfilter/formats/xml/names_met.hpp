#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace filter {

// The first so many names in a source's records, to suggest one in place of a name that none has. Any number
// of threads at once.
class NamesMet {
 public:
  void add(const std::string& name) {
    const std::lock_guard lock(mutex_);
    if (names_.size() < 1000) names_.insert(name);
  }

  std::vector<std::string> all() const {
    const std::lock_guard lock(mutex_);
    return {names_.begin(), names_.end()};
  }

 private:
  mutable std::mutex mutex_;
  std::set<std::string> names_;
};

struct XmlNamesMet {
  NamesMet elements;
  NamesMet fields;
};

}  // namespace filter
