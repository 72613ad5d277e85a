#pragma once

// The spellings of dates and times. reading.hpp decides when a value is read as one.

#include <chrono>
#include <optional>
#include <string_view>

#include "libfilter/record/value.hpp"

namespace filter {

// A text in the shape of a date, before the order of day and month and the century are settled.
struct DateText {
  int year = 0;
  int month = 0;
  int day = 0;
  bool short_year = false;
  bool order_open = false;  // written as 03/04/2024; `day` holds the first number
  bool has_time = false;
  int seconds = 0;  // into the day
  uint32_t nanoseconds = 0;
  int16_t offset = 0;

  // Whether the calendar has such a day, taking an open order as `order`, which must not be open.
  bool exists(DateOrder order) const;
};

// Returns nothing unless `text` names a real day in at least one order.
std::optional<DateText> scan_date(std::string_view text);

// A date, a time, or a fault that names the option which would settle it.
Value settle_date(DateText text, Style style);

// The quick way for the commonest spelling, YYYY-MM-DD alone. Null for any other text.
Value read_iso_day(std::string_view text);

// Whether `text` is YYYY-MM-DD, with or without a time.
bool is_iso_date(std::string_view text);

inline constexpr int64_t seconds_per_day = 86400;

// A fault outside the years 0 to 9999.
Value checked_date(int64_t days);
Value checked_time(Time time);

// The day on the time's own wall clock.
inline int64_t local_day(Time time) {
  const int64_t seconds = time.seconds + time.offset * 60;
  return seconds / seconds_per_day - (seconds % seconds_per_day < 0 ? 1 : 0);
}

inline std::chrono::year_month_day calendar_day(int64_t days) {
  return std::chrono::sys_days(std::chrono::days(days));
}
inline int64_t day_number(std::chrono::year_month_day day) {
  return std::chrono::sys_days(day).time_since_epoch().count();
}

// ISO 8601. Each returns the end.
char* write_date(char* to, int64_t days);
char* write_time(char* to, Time time);

}  // namespace filter
