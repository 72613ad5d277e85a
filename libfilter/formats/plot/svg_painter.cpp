#include <fmt/format.h>

#include <array>

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/plot/chart.hpp"

namespace filter {
namespace {

// Colour-blind readers can tell these apart.
constexpr std::array<std::string_view, most_series> colours = {"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                                               "#cc79a7", "#56b4e9", "#999999", "#000000"};
// The viewer chooses the font, so this is a generous guess at the width of a character.
constexpr double letter = 7.5;
constexpr double border = 16;

double width_of(std::string_view text) { return letter * static_cast<double>(display_width(text)); }
size_t letters_in(double width) { return static_cast<size_t>(std::max(width, 0.0) / letter); }

// For printable text, in an element or an attribute.
std::string escaped(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view next = text.substr(i, 3);
    if (next == "\uFFFE" || next == "\uFFFF") {
      result += "\uFFFD";
      i += 2;
    } else if (std::string_view("<>&\"").find(text[i]) != std::string_view::npos) {
      result += fmt::format("&#{};", static_cast<int>(text[i]));
    } else {
      result += text[i];
    }
  }
  return result;
}

// One picture, filled from the top down.
class Sheet {
 public:
  Sheet(const Captions& captions, size_t width)
      : right(static_cast<double>(width) - border), width_(width), title_(captions.title) {
    if (!title_.empty()) {
      write(border, top + 12, shortened(title_, letters_in((right - left) / 1.2)),
            R"( font-size="15" font-weight="bold")");
      top += 28;
    }
    if (captions.series.size() > 1) add_legend(captions.series);
  }

  void write(double x, double y, std::string_view text, std::string_view attributes = "") {
    body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\"{}>{}</text>\n", x, y, attributes, escaped(text));
  }
  void write_centred(double x, double y, std::string_view text) {
    write(x, y, text, R"( text-anchor="middle")");
  }
  void write_before(double x, double y, std::string_view text) { write(x, y, text, R"( text-anchor="end")"); }

  // `tip` shows under the pointer.
  void fill(double x, double y, double width, double height, size_t series, std::string_view tip) {
    body_ += fmt::format(
        "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" "
        "fill=\"{}\"><title>{}</title></rect>\n",
        x, y, width, height, colours[series], escaped(tip));
  }

  void rule(double x1, double y1, double x2, double y2, std::string_view colour) {
    body_ +=
        fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\"/>\n", x1, y1, x2, y2, colour);
  }

  // A stroke of no length is a dot, by its round ends.
  void trace(const std::vector<Spot>& spots, bool joined, size_t series, double thickness) {
    body_ += "<path d=\"";
    for (size_t i = 0; i < spots.size(); ++i) {
      const bool moves = !joined || i == 0;
      body_ += fmt::format("{}{:.1f} {:.1f}{}", moves ? 'M' : 'L', x_of(spots[i].x), y_of(spots[i].y),
                           moves ? "h0" : "");
    }
    body_ += fmt::format(
        "\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" stroke-linecap=\"round\" "
        "stroke-linejoin=\"round\"/>\n",
        colours[series], thickness);
  }

  // Sets the area between the axes, and draws the one at its side.
  Axis add_side(const Extent& extent, std::string_view name, size_t height) {
    if (!name.empty()) write(border, top + 10, shortened(name, letters_in(right - left)));
    top += name.empty() ? 8 : 26;
    bottom = std::max(static_cast<double>(height) - border - 38, top + 40);
    Axis axis = enclosing_axis(extent, std::min(static_cast<size_t>((bottom - top) / 36), size_t{12}));
    for (const Tick& tick : axis.ticks) left = std::max(left, border + width_of(tick.label) + 8);
    right = std::max(right - 8, left + 20);
    for (const Tick& tick : axis.ticks) {
      const double y = y_of(axis.share(tick.value));
      rule(left, y, right, y, "#e4e4e4");
      write_before(left - 8, y + 4, tick.label);
    }
    return axis;
  }

  // Labels every `stride`-th tick.
  void add_foot(const Axis& axis, std::string_view name, size_t stride = 1, double shift = 0) {
    rule(left, bottom, right, bottom, "#666");
    for (size_t i = 0; i < axis.ticks.size(); i += stride) {
      const double x = x_of(axis.share(axis.ticks[i].value)) + shift;
      if (x > right + 1) break;
      const double half = width_of(axis.ticks[i].label) / 2;
      rule(x, bottom, x, bottom + 5, "#666");
      write_centred(std::max(half, std::min(x, static_cast<double>(width_) - half)), bottom + 18,
                    axis.ticks[i].label);
    }
    write_centred((left + right) / 2, bottom + 38, shortened(name, letters_in(right - left)));
    bottom += 38;
  }

  double x_of(double share) const { return left + share * (right - left); }
  double y_of(double share) const { return bottom - share * (bottom - top); }

  std::string finish() const {
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1:.0f}\" viewBox=\"0 0 {0} "
        "{1:.0f}\" "
        "role=\"img\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n<title>{2}</title>\n"
        "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{3}</svg>\n",
        width_, bottom + border, escaped(title_), body_);
  }

  // What is still free.
  double left = border;
  double right;
  double top = border;
  double bottom = 0;

 private:
  void add_legend(const std::vector<std::string>& series) {
    double x = left;
    for (size_t i = 0; i < series.size(); ++i) {
      const std::string name = shortened(series[i], letters_in(right - left - 16));
      if (x > left && x + 16 + width_of(name) > right) {
        x = left;
        top += 18;
      }
      fill(x, top + 1, 10, 10, i, series[i]);
      write(x + 16, top + 10, name);
      x += 32 + width_of(name);
    }
    top += 24;
  }

  size_t width_;
  std::string title_;
  std::string body_;
};

class SvgPainter final : public Painter {
 public:
  SvgPainter(size_t width, size_t height) : width_(width), height_(height) {}

  std::string histogram(const Captions& captions, const Points& points, const Axis& edges) const override {
    const std::vector<uint64_t> counts = count_in_bins(points, edges);
    Sheet sheet(captions, width_);
    const Axis side = sheet.add_side({0, static_cast<double>(std::ranges::max(counts))}, captions.y, height_);
    const double pitch = (sheet.right - sheet.left) / static_cast<double>(counts.size());
    const double gap = pitch > 4 ? 1 : 0;
    double widest = 0;
    for (size_t i = 0; i < counts.size(); ++i) {
      const Tick& from = edges.ticks[i];
      const Tick& to = edges.ticks[i + 1];
      widest = std::max({widest, width_of(from.label), width_of(to.label)});
      if (counts[i] == 0) continue;
      const double x = sheet.x_of(edges.share(from.value));
      const double y = std::min(sheet.y_of(side.share(static_cast<double>(counts[i]))), sheet.bottom - 1.5);
      sheet.fill(x + gap / 2, y, sheet.x_of(edges.share(to.value)) - x - gap, sheet.bottom - y, 0,
                 edges.single ? fmt::format("{}: {}", from.label, counts[i])
                              : fmt::format("[{}, {}): {}", from.label, to.label, counts[i]));
    }
    sheet.add_foot(edges, captions.x, static_cast<size_t>((widest + 2 * letter) / pitch) + 1,
                   edges.single ? pitch / 2 : 0);
    return sheet.finish();
  }

  std::string bars(const Captions& captions, const std::vector<BarGroup>& groups) const override {
    const bool several = captions.series.size() > 1;
    const double pitch = several ? 15 : 20;
    constexpr double gap = 8;
    Sheet sheet(captions, width_);
    const size_t longest = letters_in((sheet.right - sheet.left) / 3);
    double labels = 0;
    std::array<double, 2> figures = {};  // at the right, and at the left
    sheet.bottom = sheet.top + gap;
    for (const BarGroup& group : groups) {
      labels = std::max(labels, width_of(shortened(group.label, longest)));
      sheet.bottom += gap;
      for (const std::optional<Bar>& bar : group.bars) {
        if (!bar) continue;
        double& room = figures[bar->value < 0 ? 1 : 0];
        room = std::max(room, width_of(bar->text) + 5);
        sheet.bottom += pitch;
      }
    }
    sheet.left += labels + 8 + figures[1];
    sheet.right = std::max(sheet.right - figures[0], sheet.left + 20);

    const Axis axis = foot_axis(extent_of(groups), letters_in(sheet.right - sheet.left), false);
    for (const Tick& tick : axis.ticks) {
      const double x = sheet.x_of(axis.share(tick.value));
      sheet.rule(x, sheet.top, x, sheet.bottom, tick.value == 0 ? "#666" : "#e4e4e4");
    }
    const double zero = sheet.x_of(axis.share(0));
    double y = sheet.top + gap;
    for (const BarGroup& group : groups) {
      const double first = y;
      for (size_t i = 0; i < group.bars.size(); ++i) {
        if (!group.bars[i]) continue;
        const auto& [value, figure] = *group.bars[i];
        const double end = sheet.x_of(axis.share(value));
        sheet.fill(std::min(zero, end), y, std::abs(end - zero), pitch - 1, i,
                   fmt::format("{}, {}: {}", group.label, captions.series[i], figure));
        if (value < 0) sheet.write_before(end - 5, y + pitch / 2 + 4, figure);
        if (value >= 0) sheet.write(end + 5, y + pitch / 2 + 4, figure);
        y += pitch;
      }
      sheet.write_before(border + labels, (first + y) / 2 + 4, shortened(group.label, longest));
      y += gap;
    }
    sheet.add_foot(axis, captions.y);
    return sheet.finish();
  }

  std::string points(const Captions& captions, const Points& points, bool joined) const override {
    Sheet sheet(captions, width_);
    Grid grid;
    grid.y = sheet.add_side(points.y, captions.y, height_);
    grid.x = foot_axis(points.x, letters_in(sheet.right - sheet.left), !joined);
    // Dots nearer than this cover each other. The cap bounds the size of the file.
    const auto cells = [](double pixels) { return static_cast<size_t>(std::min(pixels / 2, 400.0)); };
    grid.columns = joined ? static_cast<size_t>(sheet.right - sheet.left) : cells(sheet.right - sheet.left);
    grid.rows = cells(sheet.bottom - sheet.top);
    const auto spots = (joined ? thin_lines : thin_dots)(points, captions.series.size(), grid);
    const bool crowded = std::ranges::any_of(spots, [](const auto& some) { return some.size() > 500; });
    for (size_t i = 0; i < spots.size(); ++i) {
      const double thickness = joined && spots[i].size() > 1 ? 2 : 6;
      if (!spots[i].empty()) sheet.trace(spots[i], joined, i, crowded ? thickness * 0.6 : thickness);
    }
    sheet.add_foot(grid.x, captions.x);
    return sheet.finish();
  }

  std::string nothing(const Captions& captions) const override {
    Sheet sheet(captions, width_);
    sheet.bottom = sheet.top + 12;
    sheet.write(border, sheet.bottom, "no values");
    return sheet.finish();
  }

 private:
  size_t width_;
  size_t height_;
};

}  // namespace

std::unique_ptr<Painter> make_svg_painter(size_t width, size_t height) {
  return std::make_unique<SvgPainter>(width, height);
}

}  // namespace filter
