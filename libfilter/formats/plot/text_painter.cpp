#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/plot/chart.hpp"

namespace filter {
namespace {

constexpr std::array<int, most_series> colours = {34, 33, 32, 31, 35, 36, 90, 39};
// These tell series apart where there is no colour.
constexpr std::array<std::string_view, most_series> markers = {"•", "+", "x", "o", "#", "*", "=", "@"};
constexpr std::array<std::string_view, most_series> fills = {"█", "░", "▓", "▒", "#", "*", "=", "@"};

std::string repeated(std::string_view text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

std::string spaces_after(std::string_view text, size_t width) {
  return repeated(" ", width - std::min(width, display_width(text)));
}

void add_line(std::string& text, std::string_view line) {
  text.append(line.substr(0, line.find_last_not_of(' ') + 1)) += '\n';
}

// Braille patterns have two by four dots, each of which can be set.
class DotCanvas {
 public:
  struct Cell {
    uint8_t dots = 0;
    uint8_t series = 0;
  };

  DotCanvas(size_t columns, size_t rows) : columns_(columns), rows_(rows), cells_(columns * rows) {}

  void draw(Spot from, Spot to, size_t series) {
    const double x = column_of(from);
    const double y = row_of(from);
    const double across = column_of(to) - x;
    const double up = row_of(to) - y;
    const auto steps = static_cast<int>(std::max({std::abs(across), std::abs(up), 1.0}));
    for (int step = 0; step <= steps; ++step)
      set(std::lround(x + across * step / steps), std::lround(y + up * step / steps), series);
  }

  // Rows count from the bottom.
  Cell at(size_t column, size_t row) const { return cells_[row * columns_ + column]; }

 private:
  double column_of(Spot spot) const { return static_cast<double>(cell_of(spot.x, 2 * columns_)); }
  double row_of(Spot spot) const { return static_cast<double>(cell_of(spot.y, 4 * rows_)); }

  void set(size_t x, size_t y, size_t series) {
    static constexpr uint8_t bits[2][4] = {{0x40, 0x04, 0x02, 0x01}, {0x80, 0x20, 0x10, 0x08}};
    Cell& cell = cells_[y / 4 * columns_ + x / 2];
    cell = {static_cast<uint8_t>(cell.dots | bits[x % 2][y % 4]), static_cast<uint8_t>(series)};
  }

  size_t columns_;
  size_t rows_;
  std::vector<Cell> cells_;
};

class TextPainter final : public Painter {
 public:
  TextPainter(size_t width, size_t height, bool colour) : width_(width), height_(height), colour_(colour) {}

  std::string histogram(const Captions& captions, const Points& points, const Axis& edges) const override {
    const std::vector<uint64_t> counts = count_in_bins(points, edges);
    size_t widest = 0;
    for (const Tick& tick : edges.ticks) widest = std::max(widest, tick.label.size());
    const bool ranges = !edges.single && 2 * widest + 4 <= width_ / 2;
    std::vector<BarGroup> groups;
    for (size_t i = 0; i < counts.size(); ++i) {
      const std::string label =
          ranges ? fmt::format("[{:>{}}, {:>{}})", edges.ticks[i].label, widest, edges.ticks[i + 1].label,
                               widest)
                 : fmt::format("{}{:>{}}", edges.single ? "" : "≥ ", edges.ticks[i].label, widest);
      groups.push_back({label, {Bar{static_cast<double>(counts[i]), std::to_string(counts[i])}}});
    }
    return draw_bars(captions, groups, false);
  }

  std::string bars(const Captions& captions, const std::vector<BarGroup>& groups) const override {
    return draw_bars(captions, groups, true);
  }

  std::string points(const Captions& captions, const Points& points, bool joined) const override {
    const size_t series = captions.series.size();
    std::string text = heading(captions, markers);
    if (series == 1) add_line(text, shortened(captions.y, width_));
    const size_t room = height_ - std::min<size_t>(height_ - 5, std::ranges::count(text, '\n') + 3);
    const Axis y = enclosing_axis(points.y, (room - 1) / 2);
    // Ticks are a whole number of rows apart.
    const size_t steps = y.ticks.size() - 1;
    const size_t rows = (room - 1) / steps * steps + 1;
    size_t margin = 0;
    for (const Tick& tick : y.ticks) margin = std::max(margin, tick.label.size());
    const size_t columns = std::max(width_, margin + 12) - margin - 2;
    const Grid grid = {foot_axis(points.x, columns, !joined), y, 2 * columns, 4 * rows};

    DotCanvas canvas(columns, rows);
    const auto spots = (joined ? thin_lines : thin_dots)(points, series, grid);
    for (size_t which = 0; which < series; ++which) {
      for (size_t i = 0; i < spots[which].size(); ++i)
        canvas.draw(spots[which][joined && i > 0 ? i - 1 : i], spots[which][i], which);
    }

    std::vector<std::string> labels(rows);
    for (const Tick& tick : y.ticks) labels[cell_of(y.share(tick.value), grid.rows) / 4] = tick.label;
    for (size_t row = rows; row-- > 0;) {
      std::string line = fmt::format("{:>{}} {}", labels[row], margin, labels[row].empty() ? "│" : "┤");
      for (size_t column = 0; column < columns; ++column) line += glyph(canvas.at(column, row), series);
      add_line(text, line);
    }
    text += foot(grid.x, margin + 2, columns);
    const std::string name = shortened(captions.x, columns);
    add_line(text, repeated(" ", margin + 2 + (columns - display_width(name)) / 2) + name);
    return text;
  }

  std::string nothing(const Captions& captions) const override {
    return heading(captions, markers) + "no values\n";
  }

 private:
  std::string painted(const std::string& text, size_t series) const {
    return colour_ && !text.empty() ? fmt::format("\033[{}m{}\033[0m", colours[series], text) : text;
  }

  // The title, and a legend if there are several series.
  std::string heading(const Captions& captions, std::span<const std::string_view> signs) const {
    std::string text;
    if (!captions.title.empty())
      text = fmt::format(fmt::runtime(colour_ ? "\033[1m{}\033[0m\n" : "{}\n"),
                         shortened(captions.title, width_));
    if (captions.series.size() < 2) return text;
    size_t used = 0;
    for (size_t i = 0; i < captions.series.size(); ++i) {
      const std::string name = shortened(captions.series[i], width_ - 2);
      const size_t width = display_width(name) + 2;
      if (i > 0) text += used + 2 + width > width_ ? "\n" : "  ";
      used = i == 0 || text.back() == '\n' ? width : used + 2 + width;
      text += painted(std::string(signs[colour_ ? 0 : i]), i) + " " + name;
    }
    return text + "\n";
  }

  std::string glyph(DotCanvas::Cell cell, size_t series) const {
    if (cell.dots == 0) return " ";
    if (series > 1 && !colour_) return std::string(markers[cell.series]);
    std::array<char, 4> bytes = {};
    return painted({bytes.data(), encode_character(bytes.data(), 0x2800 + cell.dots)}, cell.series);
  }

  static std::string foot(const Axis& axis, size_t indent, size_t columns) {
    std::vector<std::string_view> rule(columns, "─");
    std::string labels;
    for (const Tick& tick : axis.ticks) {
      const size_t column = cell_of(axis.share(tick.value), 2 * columns) / 2;
      const size_t size = std::min(tick.label.size(), indent + columns);
      const size_t start = std::min(std::max(indent + column, size / 2) - size / 2, indent + columns - size);
      if (!labels.empty() && start <= labels.size()) continue;
      rule[column] = "┬";
      labels += repeated(" ", start - labels.size()) + tick.label;
    }
    return fmt::format("{:{}}└{}\n{}\n", "", indent - 1, fmt::join(rule, ""), labels);
  }

  // `length` is in columns. Whatever is not zero shows.
  std::string bar_of(double length, bool leftwards, size_t series, size_t all_series) const {
    static constexpr std::array<std::string_view, 8> eighths = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    if (length == 0) return "";
    const bool patterned = all_series > 1 && !colour_;
    if (patterned || leftwards)
      return repeated(fills[patterned ? series : 0], std::max(1L, std::lround(length)));
    const long parts = std::max(1L, std::lround(length * 8));
    return repeated(fills[0], parts / 8).append(eighths[parts % 8]);
  }

  std::string draw_bars(const Captions& captions, const std::vector<BarGroup>& groups, bool may_cut) const {
    const size_t series = captions.series.size();
    const std::string unit = series == 1 ? shortened(captions.y, width_ / 4) : "";
    size_t labels = std::min(display_width(captions.x), width_ / 3);
    size_t figures = display_width(unit);
    for (const BarGroup& group : groups) {
      labels = std::max(labels, std::min(display_width(group.label), may_cut ? width_ / 3 : SIZE_MAX));
      for (const std::optional<Bar>& bar : group.bars)
        figures = std::max(figures, bar ? bar->text.size() : 0);
    }
    const auto start = [&](std::string_view label, std::string_view figure) {
      const std::string shown = shortened(label, labels);
      return fmt::format("{}{}  {}{} ", shown, spaces_after(shown, labels), spaces_after(figure, figures),
                         figure);
    };

    const Extent extent = extent_of(groups);
    // Each side of zero is rounded up, so one column is kept in hand if there are two.
    const size_t room = std::max(width_, labels + figures + 7) - labels - figures - (extent.low < 0 ? 4 : 3);
    const auto length_of = [&](double value) {
      return std::abs(value) / (extent.high - extent.low) * static_cast<double>(room);
    };
    const auto zero = static_cast<size_t>(std::ceil(length_of(extent.low)));

    std::string text = heading(captions, fills);
    add_line(text, start(captions.x, unit));
    for (const BarGroup& group : groups) {
      std::string_view label = group.label;
      for (size_t i = 0; i < group.bars.size(); ++i) {
        if (!group.bars[i]) continue;
        const auto& [value, figure] = *group.bars[i];
        const std::string bar = bar_of(length_of(value), value < 0, i, series);
        add_line(text, start(std::exchange(label, ""), figure) + spaces_after(value < 0 ? bar : "", zero) +
                           painted(bar, i));
      }
    }
    return text;
  }

  size_t width_;
  size_t height_;
  bool colour_;
};

}  // namespace

std::unique_ptr<Painter> make_text_painter(size_t width, size_t height, bool colour) {
  return std::make_unique<TextPainter>(std::max<size_t>(width, 20), std::max<size_t>(height, 8), colour);
}

}  // namespace filter
