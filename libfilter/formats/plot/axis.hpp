#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

namespace filter {

// The values that an axis must show. Dates and times are seconds since 1970.
struct Extent {
  // With a margin, so that no difference of two values overflows.
  static constexpr double largest = 1e300;

  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  bool dates = false;
  bool whole = true;  // only integers, or only midnights

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
    if (whole) whole = std::floor(dates ? value / 86400 : value) == (dates ? value / 86400 : value);
  }
};

struct Tick {
  double value;
  std::string label;
};

struct Axis {
  double low;
  double high;
  std::vector<Tick> ticks;  // ascending
  bool single = false;      // from one tick to the next is one integer, day, month or year

  // From 0 to 1.
  double share(double value) const { return (value - low) / (high - low); }
};

// Each of these has round ticks: 1, 2 or 5 times a power of ten apart, or on the calendar. There are at most
// `steps` steps between them, or two if `steps` is less.

// Begins and ends at a tick.
Axis enclosing_axis(Extent extent, size_t steps);

// The same, with every value below the last tick.
Axis binning_axis(const Extent& extent, size_t steps);

// For the foot of a chart, with as many ticks as there is room to label in `columns` characters. Unless it is
// `enclosing`, it ends where the values do.
Axis foot_axis(const Extent& extent, size_t columns, bool enclosing);

}  // namespace filter
