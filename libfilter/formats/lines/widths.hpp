#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace filter {

// One column of a fixed-width file.
struct Width {
  std::string name;  // empty if the column goes by its position
  size_t characters = 0;
  bool gap = false;  // it belongs to no field
};

// Parses the likes of "isin:12,:1,qty:3" or "12,3".
std::vector<Width> parse_widths(std::string_view list);

}  // namespace filter
