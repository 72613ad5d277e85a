#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/record/field.hpp"

namespace filter {

// A path such as out/{country}.csv, with a place for each key field.
class PathTemplate {
 public:
  PathTemplate(std::string_view text, const std::vector<Field>& keys);

  // `keys` are the key fields' columns. Each value stays within its own part of the path.
  std::string fill(std::span<const Cells> keys, uint32_t row) const;

  // A path that stands for all the files, in the deepest folder that they have in common.
  const std::string& stand_in() const { return stand_in_; }

 private:
  struct Slot {
    size_t key;
    std::string after;   // the text up to the next slot
    char separator = 0;  // from the next value in the same name, so this value must not show it
  };

  std::string start_;
  std::string stand_in_;
  std::vector<Slot> slots_;
};

}  // namespace filter
