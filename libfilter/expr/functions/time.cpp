// A time keeps the offset that it was written with, and these functions go by its own wall clock.

#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/expr/function.hpp"
#include "libfilter/expr/functions/arithmetic.hpp"
#include "libfilter/record/dates.hpp"

namespace filter {
namespace {

namespace chrono = std::chrono;

constexpr int64_t nanoseconds_per_second = 1'000'000'000;

// One of the two counts is zero.
struct Unit {
  std::string_view name;
  int64_t seconds;
  int months;
};

constexpr std::array<Unit, 8> units = {{{"second", 1, 0},
                                        {"minute", 60, 0},
                                        {"hour", 3600, 0},
                                        {"day", seconds_per_day, 0},
                                        {"week", 7 * seconds_per_day, 0},
                                        {"month", 0, 1},
                                        {"quarter", 0, 3},
                                        {"year", 0, 12}}};

constexpr const char* no_unit =
    "is no unit of time; write second, minute, hour, day, week, month, quarter or year";

const Unit* find_unit(std::string_view name) {
  if (name.ends_with('s')) name.remove_suffix(1);
  const auto* const found = std::ranges::find(units, name, &Unit::name);
  return found == units.end() ? nullptr : found;
}

const Unit* unit_at(const RowArguments& given, size_t position) {
  return find_unit(position < given.size() ? given.text(position) : "day");
}

template <size_t position>
void check_unit(Node& node, Arena& /*constants*/) {
  const auto names_unit = [](const Syntax& syntax) {
    return syntax.kind == Syntax::Kind::text && find_unit(syntax.name) != nullptr;
  };
  const std::vector<Syntax>& written = node.syntax->children;
  if (names_unit(written[0])) written[0].refuse("the unit goes last");
  if (position < written.size() && written[position].kind == Syntax::Kind::text &&
      !names_unit(written[position])) {
    written[position].refuse(fmt::format("this {}", no_unit));
  }
}

int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }
int64_t wall_seconds(Time time) { return time.seconds + time.offset * 60; }
chrono::year_month_day day_of(Value moment) { return calendar_day(local_day(moment.time())); }

int64_t month_count(Value moment) {
  const auto day = day_of(moment);
  return static_cast<int>(day.year()) * int64_t{12} + static_cast<unsigned>(day.month()) - 1;
}

// The last day of the month, if it has no such day.
int64_t day_in_month(int64_t months, chrono::day day) {
  const auto month = chrono::year(static_cast<int>(floor_divide(months, 12))) /
                     static_cast<int>(months - floor_divide(months, 12) * 12 + 1);
  return day_number(month / std::min(day, (month / chrono::last).day()));
}

// The fraction of a second, %f, is ours; strptime() does the rest.
Value parse_with(std::string_view text, std::string_view pattern) {
  const std::string subject(trim(text));
  const size_t fraction = pattern.find("%f");
  std::tm fields = {};
  fields.tm_year = 70;
  fields.tm_mday = 1;
  uint32_t nanoseconds = 0;
  const char* rest = strptime(subject.c_str(), std::string(pattern.substr(0, fraction)).c_str(), &fields);
  if (rest != nullptr && fraction != std::string_view::npos) {
    for (uint32_t weight = nanoseconds_per_second / 10; is_digit(*rest); ++rest, weight /= 10)
      nanoseconds += (*rest - '0') * weight;
    rest = strptime(rest, std::string(pattern.substr(fraction + 2)).c_str(), &fields);
  }
  if (pattern.find("%s") != std::string_view::npos)
    return Value::fault("has %s; from_epoch(x) reads seconds").blaming(1);
  const auto day = chrono::year(fields.tm_year + 1900) / (fields.tm_mon + 1) / fields.tm_mday;
  if (rest != subject.c_str() + subject.size() || !day.ok())
    return Value::fault("is not a date in that format");
  // strptime() takes 24 for the year 0024.
  if (const int year = static_cast<int>(day.year());
      year < 1000 && subject.find(fmt::format("{:04}", year)) == std::string::npos) {
    return Value::fault("has no year of four digits; %y reads one of two");
  }
  const int64_t wall =
      day_number(day) * seconds_per_day + fields.tm_hour * 3600 + fields.tm_min * 60 + fields.tm_sec;
  return checked_time({wall - fields.tm_gmtoff, nanoseconds, static_cast<int16_t>(fields.tm_gmtoff / 60)});
}

template <bool day_only>
Value read(const RowArguments& given) {
  const bool as_it_is = given.size() == 1 || given[0].is_moment();
  const Value moment =
      as_it_is ? as_moment(given[0]) : parse_with(text_of(given[0], given.arena), given.text(1));
  if (!moment.is_moment()) return moment;
  return day_only ? Value::of_date(local_day(moment.time())) : Value::of_time(moment.time());
}

// As gmtime_r() would, but that takes a lock which all threads share.
std::tm fields_of(Time time) {
  const int64_t days = local_day(time);
  const auto day = calendar_day(days);
  const auto second = static_cast<int>(wall_seconds(time) - days * seconds_per_day);
  return {.tm_sec = second % 60,
          .tm_min = second / 60 % 60,
          .tm_hour = second / 3600,
          .tm_mday = static_cast<int>(static_cast<unsigned>(day.day())),
          .tm_mon = static_cast<int>(static_cast<unsigned>(day.month())) - 1,
          .tm_year = static_cast<int>(day.year()) - 1900,
          .tm_wday = static_cast<int>(chrono::weekday(chrono::sys_days(chrono::days(days))).c_encoding()),
          .tm_yday = static_cast<int>(days - day_number(day.year() / 1 / 1)),
          .tm_isdst = 0,
          .tm_gmtoff = time.offset * 60,
          .tm_zone = "GMT"};
}

Value format_time(const RowArguments& given) {
  const Time time = given[0].time();
  const std::tm fields = fields_of(time);

  // strftime() lacks %f, and would take the other two from the machine's zone.
  std::string pattern;
  std::string_view rest = given.text(1);
  if (std::ranges::none_of(rest, [](char c) { return c == 'f' || c == 's' || c == 'Z'; }))
    pattern = std::exchange(rest, {});
  while (!rest.empty()) {
    const std::string_view item = rest.substr(0, rest[0] == '%' ? 2 : 1);
    rest.remove_prefix(item.size());
    if (item == "%f") {
      pattern += fmt::format("{:06}", time.nanoseconds / 1000);
    } else if (item == "%s") {
      pattern += std::to_string(time.seconds);
    } else {
      pattern += item != "%Z" ? item : time.offset == 0 ? "UTC" : "%z";
    }
  }
  const size_t room = pattern.size() * 16 + 64;
  char* const text = given.arena.allocate(room);
  return Value::of_text({text, std::strftime(text, room, pattern.c_str(), &fields)});
}

Value from_epoch(const RowArguments& given) {
  const Value seconds = round_number(given[0], 9, Rounding::down, given.arena);
  if (!seconds.is_exact() || std::abs(seconds.real()) > 253402300799) {
    return Value::fault("is too many seconds for the years up to 9999; divide milliseconds by 1000");
  }
  if (seconds.scale() == 0) return checked_time({seconds.units()});
  const Division parts = *divide_whole(seconds.decimal(), {1, 0});
  return checked_time({static_cast<int64_t>(parts.quotient.units),
                       static_cast<uint32_t>(shift(parts.remainder, 9)->units), 0});
}

Value epoch(const RowArguments& given) {
  const Time time = given[0].time();
  if (time.nanoseconds == 0) return Value::of_integer(time.seconds);
  return Value::of_decimal(reduced({Int128{time.seconds} * nanoseconds_per_second + time.nanoseconds, 9}),
                           given.arena);
}

Value year(const RowArguments& given) { return Value::of_integer(static_cast<int>(day_of(given[0]).year())); }
Value month(const RowArguments& given) {
  return Value::of_integer(static_cast<unsigned>(day_of(given[0]).month()));
}
Value day(const RowArguments& given) {
  return Value::of_integer(static_cast<unsigned>(day_of(given[0]).day()));
}
Value weekday(const RowArguments& given) {
  return Value::of_integer(
      chrono::weekday(chrono::sys_days(chrono::days(local_day(given[0].time())))).iso_encoding());
}

// A date stays a date as long as it is at midnight.
Value at_wall(Value like, int64_t wall, uint32_t nanoseconds) {
  if (like.is(Kind::date) && wall % seconds_per_day == 0) return checked_date(wall / seconds_per_day);
  return checked_time({wall - like.time().offset * 60, nanoseconds, like.time().offset});
}

Value truncate(const RowArguments& given) {
  const Unit* const unit = unit_at(given, 1);
  if (unit == nullptr) return Value::fault(no_unit).blaming(1);
  if (unit->months > 0)
    return at_wall(
        given[0],
        day_in_month(month_count(given[0]) / unit->months * unit->months, chrono::day(1)) * seconds_per_day,
        0);
  // Weeks start on Monday, three days before the epoch.
  const int64_t origin = -3 * seconds_per_day;
  return at_wall(given[0],
                 origin + floor_divide(wall_seconds(given[0].time()) - origin, unit->seconds) * unit->seconds,
                 0);
}

Value moved(Value moment, int64_t count, const Unit& unit) {
  const Time time = moment.time();
  const int64_t most = unit.months > 0 ? 120'000 / unit.months : 4'000'000 * seconds_per_day / unit.seconds;
  if (count > most || count < -most) return Value::fault("is too far to go").blaming(1);
  const int64_t days =
      unit.months == 0
          ? 0
          : day_in_month(month_count(moment) + count * unit.months, day_of(moment).day()) - local_day(time);
  // Adding hours to a date gives a time, even if it happens to be midnight.
  const Value like = unit.seconds > 0 && unit.seconds < seconds_per_day ? Value::of_time(time) : moment;
  return at_wall(like, wall_seconds(time) + days * seconds_per_day + count * unit.seconds, time.nanoseconds);
}

Value add(const RowArguments& given) {
  const Unit* const unit = unit_at(given, 2);
  return unit == nullptr ? Value::fault(no_unit).blaming(2) : moved(given[0], given.integer(1), *unit);
}

// Whole units from the first to the second, so that the years between a birth and today are an age.
Value difference(const RowArguments& given) {
  const Unit* const unit = unit_at(given, 2);
  if (unit == nullptr) return Value::fault(no_unit).blaming(2);
  const auto instant = [](Value moment) {
    return Int128{moment.time().seconds} * nanoseconds_per_second + moment.time().nanoseconds;
  };
  const Int128 span = instant(given[1]) - instant(given[0]);
  if (unit->months == 0)
    return Value::of_integer(static_cast<int64_t>(span / (unit->seconds * nanoseconds_per_second)));
  int64_t months = month_count(given[1]) - month_count(given[0]);
  const Value reached = moved(given[0], months, *find_unit("month"));
  if (!reached.is_moment()) return reached;
  if (months > 0 && instant(reached) > instant(given[1])) --months;
  if (months < 0 && instant(reached) < instant(given[1])) ++months;
  return Value::of_integer(months / unit->months);
}

// Valid until the next call. The library would also take a path, or its own names for the machine's zone.
const absl::TimeZone* find_zone(std::string_view name) {
  thread_local std::string latest_name;
  thread_local absl::TimeZone latest;
  if (!name.empty() && name == latest_name) return &latest;
  const auto is_plain = [](char c) {
    return is_letter(c) || is_digit(c) || c == '/' || c == '_' || c == '-' || c == '+';
  };
  latest_name.clear();
  if (name.empty() || name[0] < 'A' || name[0] > 'Z' || !std::ranges::all_of(name, is_plain) ||
      !absl::LoadTimeZone(std::string(name), &latest))
    return nullptr;
  latest_name = name;
  return &latest;
}

void check_zone(Node& node, Arena& /*constants*/) {
  const Node& zone = node.children[1];
  if (zone.is_constant() && zone.constant.is(Kind::text) && find_zone(zone.constant.chars()) == nullptr) {
    zone.syntax->refuse(R"(no time zone has this name; they look like "Europe/Berlin" or "UTC")");
  }
}

Value to_zone(const RowArguments& given) {
  const absl::TimeZone* const zone = find_zone(given.text(1));
  if (zone == nullptr) return Value::fault("is no time zone").blaming(1);
  Time time = given[0].time();
  time.offset = static_cast<int16_t>(zone->At(absl::FromUnixSeconds(time.seconds)).offset / 60);
  return checked_time(time);
}

// One whole second for all the run, and for a job's step also for its restarts.
Value now(const RowArguments& /*none*/) {
  static const time_t start = std::time(nullptr);
  const char* const setting = std::getenv("SLUICE_NOW");
  if (setting == nullptr || *setting == '\0') return Value::of_time({start});
  constexpr uint64_t year_10000 = 253'402'300'800;
  const std::string_view text = setting;
  uint64_t microseconds = UINT64_MAX;
  if (std::from_chars(text.begin(), text.end(), microseconds).ptr != text.end() ||
      microseconds / 1'000'000 >= year_10000)
    fail_usage("SLUICE_NOW must be a number of microseconds since 1970, not {}", in_quotes(text));
  return Value::of_time({static_cast<int64_t>(microseconds / 1'000'000)});
}

constexpr std::array functions = {
    Function{"date", "a|t", each<read<true>>},
    Function{"time", "a|t", each<read<false>>},
    Function{"format_time", "mt", each<format_time>},
    Function{"from_epoch", "n", each<from_epoch>},
    Function{"epoch", "m", each<epoch>},
    Function{"year", "m", each<year>},
    Function{"month", "m", each<month>},
    Function{"day", "m", each<day>},
    Function{"weekday", "m", each<weekday>},
    Function{"date_trunc", "mt", each<truncate>, check_unit<1>},
    Function{"date_add", "mi|t", each<add>, check_unit<2>},
    Function{"date_diff", "mm|t", each<difference>, check_unit<2>},
    Function{"to_zone", "mt", each<to_zone>, check_zone},
    Function{"now", "", each<now>},
};

}  // namespace

std::span<const Function> time_functions() { return functions; }

}  // namespace filter
