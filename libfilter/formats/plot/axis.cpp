#include "libfilter/formats/plot/axis.hpp"

#include <fmt/format.h>

#include <array>
#include <functional>
#include <optional>

#include "libfilter/record/dates.hpp"
#include "libfilter/record/decimal.hpp"

namespace filter {
namespace {

// One spacing of ticks, numbered from a round origin.
struct Ruler {
  double step;  // roughly
  double origin;
  std::function<Tick(int64_t)> tick;
  bool single;
};

// The nearest double to the decimal, so that a value such as 0.3 lies exactly on its tick.
Tick number_tick(int64_t units, int exponent) {
  const double value = std::strtod(fmt::format("{}e{}", units, exponent).c_str(), nullptr);
  if (exponent >= 0 || exponent < -9) return {value, fmt::format("{}", value)};
  std::array<char, Decimal::longest_text> text = {};
  return {value, {text.data(), write_decimal(text.data(), Decimal{units, -exponent})}};
}

// `parts` is how many of year, month, day, hours with minutes, and seconds are shown.
Tick date_tick(int64_t seconds, int parts, bool with_day) {
  const int64_t days = local_day({seconds});
  const std::chrono::year_month_day day = calendar_day(days);
  const int64_t rest = seconds - days * seconds_per_day;
  std::string label = fmt::format("{:04}", static_cast<int>(day.year()));
  if (parts > 1) label += fmt::format("-{:02}", static_cast<unsigned>(day.month()));
  if (parts > 2) label += fmt::format("-{:02}", static_cast<unsigned>(day.day()));
  if (parts > 3)
    label = fmt::format("{}{:02}:{:02}", with_day ? label + " " : "", rest / 3600, rest / 60 % 60);
  if (parts > 4) label += fmt::format(":{:02}", rest % 60);
  return {static_cast<double>(seconds), label};
}

// Nothing if it takes more than `steps` steps to enclose the extent.
std::optional<Axis> lay(const Ruler& ruler, const Extent& extent, size_t steps, bool open_end) {
  if ((extent.high - extent.low) / ruler.step > static_cast<double>(steps) * 1.1) return std::nullopt;
  auto number = static_cast<int64_t>(std::floor((extent.low - ruler.origin) / ruler.step)) + 2;
  while (ruler.tick(number).value > extent.low) --number;
  std::vector<Tick> ticks = {ruler.tick(number)};
  do {
    ticks.push_back(ruler.tick(++number));
  } while (ticks.back().value < extent.high || (open_end && ticks.back().value == extent.high));
  if (ticks.size() > steps + 1) return std::nullopt;
  return Axis{ticks.front().value, ticks.back().value, ticks, ruler.single};
}

Axis number_axis(const Extent& extent, size_t steps, bool open_end) {
  const double magnitude = std::max(std::abs(extent.low), std::abs(extent.high));
  const double span = extent.high > extent.low ? extent.high - extent.low : magnitude;
  // No finer than doubles can tell apart.
  const double finest =
      std::max({span / static_cast<double>(steps), magnitude * 1e-14, extent.whole ? 1.0 : 1e-300});
  for (auto exponent = static_cast<int>(std::floor(std::log10(finest)));; ++exponent) {
    for (const int digit : {1, 2, 5}) {
      const Ruler ruler = {digit * std::pow(10.0, exponent), 0,
                           [=](int64_t number) { return number_tick(number * digit, exponent); },
                           extent.whole && digit == 1 && exponent == 0};
      if (const std::optional<Axis> axis = lay(ruler, extent, steps, open_end)) return *axis;
    }
  }
}

Axis date_axis(const Extent& extent, size_t steps, bool open_end) {
  constexpr int64_t day = seconds_per_day;
  const bool with_day = std::floor(extent.low / day) != std::floor(extent.high / day);
  std::vector<Ruler> rulers;
  for (const int64_t step :
       std::initializer_list<int64_t>{1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 10800, 21600,
                                      43200, day, 2 * day, 7 * day, 14 * day}) {
    if (extent.whole && step < day) continue;
    // Weeks begin on Monday.
    const int64_t origin = step >= 7 * day ? 4 * day : 0;
    const int parts = step >= day ? 3 : step >= 60 ? 4 : 5;
    rulers.push_back({static_cast<double>(step), static_cast<double>(origin),
                      [=](int64_t number) { return date_tick(origin + number * step, parts, with_day); },
                      step == day});
  }
  constexpr double month = 30.436875 * day;
  for (const int months : {1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000, 24000, 72000}) {
    const auto tick = [=](int64_t number) {
      using std::chrono::January;
      const auto first = std::chrono::year(0) / January / 1 + std::chrono::months(number * months);
      return date_tick(day_number(first) * day, months < 12 ? 2 : 1, true);
    };
    rulers.push_back({months * month, tick(0).value, tick, months == 1 || months == 12});
  }
  for (size_t most = steps;; ++most) {
    for (const Ruler& ruler : rulers) {
      if (const std::optional<Axis> axis = lay(ruler, extent, most, open_end)) return *axis;
    }
  }
}

Axis make_axis(const Extent& extent, size_t steps, bool open_end) {
  return (extent.dates ? date_axis : number_axis)(extent, std::max<size_t>(steps, 2), open_end);
}

bool has_room(const Axis& axis, size_t columns) {
  for (size_t i = 1; i < axis.ticks.size(); ++i) {
    const Tick& left = axis.ticks[i - 1];
    const Tick& right = axis.ticks[i];
    const double apart = (axis.share(right.value) - axis.share(left.value)) * static_cast<double>(columns);
    if (apart < static_cast<double>(std::max(left.label.size(), right.label.size()) + 3)) return false;
  }
  return true;
}

}  // namespace

Axis enclosing_axis(Extent extent, size_t steps) {
  if (extent.low == extent.high) {
    const double margin = extent.dates   ? (extent.whole ? double{seconds_per_day} : 1)
                          : extent.whole ? std::max(1.0, std::abs(extent.low) * 1e-9)
                                         : std::abs(extent.low) / 10;
    extent.low -= margin;
    extent.high += margin;
  }
  return make_axis(extent, steps, false);
}

Axis binning_axis(const Extent& extent, size_t steps) { return make_axis(extent, steps, true); }

Axis foot_axis(const Extent& extent, size_t columns, bool enclosing) {
  for (size_t steps = std::clamp<size_t>(columns / 6, 2, 14);; --steps) {
    Axis axis = enclosing_axis(extent, steps);
    std::vector<Tick> inner = axis.ticks;
    std::erase_if(inner,
                  [&](const Tick& tick) { return tick.value < extent.low || tick.value > extent.high; });
    if (!enclosing && inner.size() >= 2) axis = {extent.low, extent.high, inner};
    if (steps == 2 || has_room(axis, columns)) return axis;
  }
}

}  // namespace filter
