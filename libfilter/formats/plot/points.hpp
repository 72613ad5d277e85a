#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "libfilter/formats/plot/axis.hpp"
#include "libfilter/io/output.hpp"

namespace filter {

struct Point {
  double x;
  double y;
  size_t series;
};

// Any number of points, kept until the extent is known and they can be sorted into bins or pixels. All but
// the latest are in a temporary file.
class Points {
 public:
  void add(Point point);
  bool empty() const { return latest_.empty(); }

  // In the order that they were added.
  void for_each(const std::function<void(std::span<const Point>)>& visit) const;

  Extent x;
  Extent y;

 private:
  std::vector<Point> latest_;
  std::optional<TemporaryFile> file_;
  uint64_t file_size_ = 0;
};

// A place on a chart, from 0 to 1 in each direction, starting at the bottom left.
struct Spot {
  double x;
  double y;
};

// Where a chart is drawn, and how finely.
struct Grid {
  Axis x;
  Axis y;
  size_t columns;
  size_t rows;
};

// Which of `count` columns or rows a share falls in.
inline size_t cell_of(double share, size_t count) {
  return static_cast<size_t>(std::lround(share * static_cast<double>(count - 1)));
}

// For each series, a line from left to right that looks on this grid as the one through all its points
// would: it has the first, lowest, highest and last point of each column.
std::vector<std::vector<Spot>> thin_lines(const Points& points, size_t series, const Grid& grid);

// For each series, its first point in each cell of the grid.
std::vector<std::vector<Spot>> thin_dots(const Points& points, size_t series, const Grid& grid);

// How many points have their x from each tick up to, and not including, the next.
std::vector<uint64_t> count_in_bins(const Points& points, const Axis& edges);

}  // namespace filter
