#include "libfilter/ops/day_check.hpp"

#include <algorithm>

#include "libfilter/base/unicode.hpp"
#include "libfilter/record/dates.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {

void Days::look_at(const Cells& cells, size_t column, std::span<const uint32_t> rows, const Value* values) {
  const uint64_t open = uint64_t{1} << 2 * (column % 32);
  const uint64_t settled = open << 1;
  const auto sight = [&](uint64_t bit, uint32_t row) {
    if ((bits_ & bit) == 0) sightings_.push_back({row, bit, cells});
    bits_ |= bit;
  };
  for (const uint32_t row : rows) {
    const Value value = *values++;
    if (value.is(Kind::date) || (value.is_textual() && (bits_ & settled) != 0 && is_iso_day(value.chars()))) {
      sight(settled, row);
    } else if (!is_null(value)) {
      const Style style = value.style();
      const auto date = value.is_textual() && style.content != Content::verbatim
                            ? scan_date(trim(value.chars()))
                            : std::nullopt;
      if (!date || date->has_time) return;
      if (!settle_date(*date, style).is(Kind::date)) {
        sight(open, row);
      } else if (!date->order_open || style.order != DateOrder::open) {
        // 03/03/2024 settles nothing for the days around it.
        sight(settled, row);
      }
    }
  }
}

void DayCheck::admit(Days days, const Batch& batch) {
  std::ranges::stable_sort(days.sightings_, {}, &Days::Sighting::row);
  for (const auto& [row, bit, cells] : days.sightings_) {
    const bool is_open = (bit & 0x5555555555555555) != 0;
    if ((bits_ & (is_open ? bit << 1 : bit >> 1)) == 0) {
      bits_ |= bit;
      continue;
    }
    const auto column = std::ranges::find_if(
        batch.columns, [&index = cells.index](const Column& other) { return other.cells.index == index; });
    Arena arena;
    throw Error(ErrorClass::eval,
                fmt::format("{} is {}, and that key has dates that can be read two ways, such as 03/04/2024 "
                            "or 31/01/24, so they cannot be matched with its other dates; give their source "
                            "--date-order or --century-from, or read them with date(x, format)",
                            column == batch.columns.end() ? "a key" : printable(column->name),
                            in_quotes(cells.text(row, arena))),
                batch.origin.place(row));
  }
}

}  // namespace filter
