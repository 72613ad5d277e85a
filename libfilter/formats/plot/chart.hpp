#pragma once

// What is drawn, apart from how. All text in it is printable.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libfilter/formats/plot/points.hpp"

namespace filter {

// As many as can be told apart by their colours.
inline constexpr size_t most_series = 8;

struct Captions {
  std::string title;
  std::string x;
  std::string y;
  std::vector<std::string> series;  // at least one
};

struct Bar {
  double value;
  std::string text;
};

struct BarGroup {
  std::string label;
  std::vector<std::optional<Bar>> bars;  // for each series
};

// Each method returns a whole chart.
class Painter {
 public:
  virtual ~Painter() = default;
  virtual std::string histogram(const Captions& captions, const Points& points, const Axis& edges) const = 0;
  virtual std::string bars(const Captions& captions, const std::vector<BarGroup>& groups) const = 0;
  virtual std::string points(const Captions& captions, const Points& points, bool joined) const = 0;
  // Says that there were no values.
  virtual std::string nothing(const Captions& captions) const = 0;
};

// Sizes are in characters, and in pixels. A chart of bars is as high as they need.
std::unique_ptr<Painter> make_text_painter(size_t width, size_t height, bool colour);
std::unique_ptr<Painter> make_svg_painter(size_t width, size_t height);

// Of the bars' values, and zero.
Extent extent_of(const std::vector<BarGroup>& groups);

// Cut to `width` columns, with an ellipsis.
std::string shortened(std::string_view text, size_t width);

}  // namespace filter
