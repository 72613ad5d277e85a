#pragma once

#include <map>
#include <string>
#include <string_view>

#include "libfilter/record/batch.hpp"

namespace filter {

// What a source's sample had decided when a mark was made. Mending a line can change the sample, and the rest
// of a file must be read as its start was.
class KeptStyles {
 public:
  static std::string describe(const Batch& batch);
  void add(std::string_view description);

  // Returns the name of a column whose decimal mark or date order is now the opposite, or null.
  const std::string* impose(Batch& batch) const;

 private:
  std::map<std::string, std::map<std::string, Style>> by_file_;
};

}  // namespace filter
