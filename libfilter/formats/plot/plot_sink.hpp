#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

enum class PlotKind : uint8_t { hist, bar, line, scatter };
enum class PlotFormat : uint8_t { text, svg };

struct PlotOptions {
  PlotKind kind = PlotKind::line;
  std::vector<Field> fields;
  std::optional<Field> by;  // a series for each of its values
  std::string path = "-";
  std::optional<PlotFormat> format;  // by default, as the file's name says
  std::string title;
  std::optional<size_t> bins;
  std::optional<size_t> width;
  std::optional<size_t> height;
};

// Draws one chart, once the records have ended. Throws a usage error if the options do not suit the kind.
std::unique_ptr<Sink> make_plot_sink(PlotOptions options);

}  // namespace filter
