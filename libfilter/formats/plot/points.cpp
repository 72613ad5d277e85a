#include "libfilter/formats/plot/points.hpp"

namespace filter {
namespace {

constexpr size_t points_in_memory = 1 << 15;

Spot spot_of(const Point& point, const Grid& grid) { return {grid.x.share(point.x), grid.y.share(point.y)}; }

struct Stroke {
  bool used = false;
  Spot first;
  Spot lowest;
  Spot highest;
  Spot last;

  void add(Spot spot) {
    if (!used) *this = {true, spot, spot, spot, spot};
    if (spot.x < first.x) first = spot;
    if (spot.y < lowest.y) lowest = spot;
    if (spot.y > highest.y) highest = spot;
    if (spot.x >= last.x) last = spot;
  }

  void append_to(std::vector<Spot>& line) const {
    const bool rises = lowest.x <= highest.x;
    for (const Spot spot : {first, rises ? lowest : highest, rises ? highest : lowest, last}) {
      if (line.empty() || line.back().x != spot.x || line.back().y != spot.y) line.push_back(spot);
    }
  }
};

}  // namespace

void Points::add(Point point) {
  if (latest_.size() == points_in_memory) {
    if (!file_) file_.emplace();
    const std::string_view bytes(reinterpret_cast<const char*>(latest_.data()),
                                 latest_.size() * sizeof(Point));
    write_all(file_->descriptor.get(), bytes, file_->name);
    file_size_ += bytes.size();
    latest_.clear();
  }
  latest_.push_back(point);
  x.add(point.x);
  y.add(point.y);
}

void Points::for_each(const std::function<void(std::span<const Point>)>& visit) const {
  std::vector<Point> block(file_ ? points_in_memory : 0);
  const std::span bytes(reinterpret_cast<char*>(block.data()), block.size() * sizeof(Point));
  for (uint64_t offset = 0; offset < file_size_; offset += bytes.size()) {
    read_at(file_->descriptor.get(), bytes, offset, file_->name);
    visit(block);
  }
  visit(latest_);
}

std::vector<std::vector<Spot>> thin_lines(const Points& points, size_t series, const Grid& grid) {
  std::vector<Stroke> strokes(series * grid.columns);
  points.for_each([&](std::span<const Point> block) {
    for (const Point& point : block) {
      const Spot spot = spot_of(point, grid);
      strokes[point.series * grid.columns + cell_of(spot.x, grid.columns)].add(spot);
    }
  });
  std::vector<std::vector<Spot>> lines(series);
  for (size_t i = 0; i < strokes.size(); ++i) {
    if (strokes[i].used) strokes[i].append_to(lines[i / grid.columns]);
  }
  return lines;
}

std::vector<std::vector<Spot>> thin_dots(const Points& points, size_t series, const Grid& grid) {
  std::vector<bool> taken(series * grid.rows * grid.columns);
  std::vector<std::vector<Spot>> dots(series);
  points.for_each([&](std::span<const Point> block) {
    for (const Point& point : block) {
      const Spot spot = spot_of(point, grid);
      const size_t cell = (point.series * grid.rows + cell_of(spot.y, grid.rows)) * grid.columns +
                          cell_of(spot.x, grid.columns);
      if (!taken[cell]) dots[point.series].push_back(spot);
      taken[cell] = true;
    }
  });
  return dots;
}

std::vector<uint64_t> count_in_bins(const Points& points, const Axis& edges) {
  std::vector<uint64_t> counts(edges.ticks.size() - 1);
  points.for_each([&](std::span<const Point> block) {
    for (const Point& point : block)
      ++counts[std::ranges::upper_bound(edges.ticks, point.x, {}, &Tick::value) - edges.ticks.begin() - 1];
  });
  return counts;
}

}  // namespace filter
