#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "libfilter/formats/partial_file.hpp"

namespace filter {

// What one batch adds to one of the files of --by. A job notes these, and a restart goes through them again.
struct Addition {
  uint32_t file = 0;
  uint64_t records = 0;
  std::string_view text;
  // Only in a file's first.
  std::string_view key;
  std::string_view path;
};

void note_additions(PartialFile& journal, std::span<const Addition> additions);
void replay_additions(const PartialFile& journal, const std::function<void(const Addition&)>& take);

}  // namespace filter
