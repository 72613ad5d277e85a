#include <algorithm>
#include <array>

#include "libfilter/base/unicode.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/formats/plot/plot_sink.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  static constexpr std::array<std::string_view, 4> kinds = {"hist", "bar", "line", "scatter"};
  const std::vector<std::string>& words = arguments.operands(1, SIZE_MAX, "hist, bar, line or scatter");
  const auto* const kind = std::ranges::find(kinds, words[0]);
  if (kind == kinds.end()) fail_usage("a chart is hist, bar, line or scatter, not {}", in_quotes(words[0]));

  PlotOptions options;
  options.kind = static_cast<PlotKind>(kind - kinds.begin());
  options.fields = std::vector<Field>(words.begin() + 1, words.end());
  if (const auto by = arguments.text("by")) options.by.emplace(*by);
  options.path = arguments.text("output").value_or("-");
  if (const auto format = arguments.choice("to", {"text", "svg"}))
    options.format = static_cast<PlotFormat>(*format);
  options.title = arguments.text("title").value_or("");
  options.bins = arguments.number("bins", 2, 1000);
  options.width = arguments.number("width", 20, 10000);
  options.height = arguments.number("height", 8, 10000);
  return make_plot_sink(std::move(options));
}

}  // namespace

Tool fplot_tool() {
  return {"fplot",
          Role::sink,
          "draw a chart, in the terminal or as SVG",
          "hist|bar|line|scatter FIELD...",
          "csvsrc orders.csv | fplot hist price\n"
          "csvsrc orders.csv | fplot bar country qty    # sums; without qty, counts\n"
          "csvsrc orders.csv | fplot line date price --by country -o prices.svg\n"
          "csvsrc orders.csv | fplot scatter price qty",
          {
              {"output", 'o', "FILE", "FILE.svg or FILE.txt (default: standard output)"},
              {"to", 't', "text|svg", "default: as the file's name says"},
              {"by", 0, "FIELD", "a series for each of its values, up to 8"},
              {"title", 0, "TEXT", "above the chart"},
              {"bins", 0, "N", "hist has at most so many (default: 20)"},
              {"width", 0, "N", "in characters, or for SVG in pixels"},
              {"height", 0, "N", "likewise; bars take what they need"},
          },
          make};
}

}  // namespace filter
