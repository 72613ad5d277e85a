#include "libfilter/formats/plot/chart.hpp"

#include "libfilter/base/unicode.hpp"

namespace filter {

Extent extent_of(const std::vector<BarGroup>& groups) {
  Extent extent;
  extent.add(0);
  for (const BarGroup& group : groups) {
    for (const std::optional<Bar>& bar : group.bars) {
      if (bar) extent.add(bar->value);
    }
  }
  if (extent.low == extent.high) extent.add(1);
  return extent;
}

std::string shortened(std::string_view text, size_t width) {
  if (display_width(text) <= width) return std::string(text);
  return std::string(first_columns(text, std::max<size_t>(width, 1) - 1)) + "…";
}

}  // namespace filter
