#include "libfilter/record/dates.hpp"

#include <fmt/compile.h>
#include <strings.h>

#include <array>
#include <span>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

constexpr std::array<std::string_view, 12> month_names = {"january",   "february", "march",    "april",
                                                          "may",       "june",     "july",     "august",
                                                          "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> day_names = {"monday", "tuesday",  "wednesday", "thursday",
                                                       "friday", "saturday", "sunday"};

std::chrono::year_month_day make_day(int year, int month, int day) {
  return std::chrono::year(year) / std::chrono::month(month) / std::chrono::day(day);
}

class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  std::optional<DateText> scan() {
    if (name(day_names) > 0) gap();
    if (!day() || (!rest_.empty() && !(time() && zone() && rest_.empty()))) return std::nullopt;
    return date_;
  }

 private:
  struct Number {
    int value = 0;
    int digits = 0;
  };

  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool word(std::string_view lower) {
    if (rest_.size() < lower.size() || (rest_[0] | 0x20) != (lower[0] | 0x20) ||
        strncasecmp(rest_.data(), lower.data(), lower.size()) != 0)
      return false;
    rest_.remove_prefix(lower.size());
    return true;
  }

  bool spaces() {
    const size_t before = rest_.size();
    while (const size_t size = leading_space(rest_)) rest_.remove_prefix(size);
    return rest_.size() < before;
  }

  // Whatever may stand between the parts of a date whose month is a word.
  void gap() {
    if (take('-') || take('/')) return;
    take('.');
    take(',');
    spaces();
  }

  Number number(int most_digits) {
    Number result;
    for (; result.digits < most_digits && !rest_.empty() && is_digit(rest_[0]); ++result.digits) {
      result.value = result.value * 10 + (rest_[0] - '0');
      rest_.remove_prefix(1);
    }
    return result;
  }

  // Takes three or more first letters of one of `names`. Returns its position from 1, or 0.
  int name(std::span<const std::string_view> names) {
    size_t size = 0;
    while (size < rest_.size() && is_letter(rest_[size])) ++size;
    for (size_t i = 0; size >= 3 && i < names.size(); ++i) {
      if (size <= names[i].size() && word(names[i].substr(0, size))) return static_cast<int>(i) + 1;
    }
    return 0;
  }

  void ordinal() { static_cast<void>(word("st") || word("nd") || word("rd") || word("th")); }

  bool year() {
    const Number year = number(4);
    date_.year = year.value;
    date_.short_year = year.digits == 2;
    return year.digits == 2 || year.digits == 4;
  }

  bool day() {
    date_.month = name(month_names);
    if (date_.month > 0) {
      gap();
      date_.day = number(2).value;
      ordinal();
      const size_t before = rest_.size();
      gap();
      return rest_.size() < before && year();
    }
    const Number first = number(4);
    if (first.digits == 0 || first.digits == 3 || rest_.size() < 4) return false;
    const char separator = rest_[0];
    if ((separator == '-' || separator == '/' || separator == '.') && is_digit(rest_[1])) {
      take(separator);
      date_.month = number(2).value;
      if (!take(separator)) return false;
      date_.order_open = first.digits < 4;
    } else {
      ordinal();
      gap();
      date_.month = name(month_names);
      gap();
    }
    if (first.digits == 4) {
      date_.year = first.value;
      date_.day = number(2).value;
      return true;
    }
    date_.day = first.value;
    return year();
  }

  bool time() {
    if (!take('T')) {
      take(',');
      if (!spaces()) return false;
    }
    auto [hour, hour_digits] = number(2);
    if (hour_digits == 0 || !take(':')) return false;
    const Number minute = number(2);
    Number second = {0, 2};
    if (take(':')) {
      second = number(2);
      if (take('.') || take(',')) {
        const Number fraction = number(9);
        if (fraction.digits == 0) return false;
        while (number(1).digits > 0) continue;
        date_.nanoseconds = fraction.value * static_cast<uint32_t>(powers_of_ten[9 - fraction.digits]);
      }
    }
    spaces();
    if (const bool afternoon = !rest_.empty() && word("pm"); afternoon || (!rest_.empty() && word("am"))) {
      if (hour > 12) return false;
      hour = hour % 12 + (afternoon ? 12 : 0);
    }
    date_.has_time = true;
    date_.seconds = hour * 3600 + minute.value * 60 + second.value;
    return minute.digits == 2 && second.digits == 2 && hour < 24 && minute.value < 60 && second.value <= 60;
  }

  bool zone() {
    spaces();
    if (rest_.empty() || take('Z')) return true;
    const bool named = word("utc") || word("gmt");
    const bool west = take('-');
    if (!west && !take('+')) return named;
    const Number hours = number(2);
    take(':');
    const Number minutes = number(2);
    date_.offset = static_cast<int16_t>((west ? -1 : 1) * (hours.value * 60 + minutes.value));
    return hours.digits > 0 && hours.value < 24 && minutes.digits != 1 && minutes.value < 60;
  }

  std::string_view rest_;
  DateText date_;
};

// YYYY-MM-DD, alone or with HH:MM:SS and perhaps Z: nearly all dates that programs write. The day may not
// exist.
[[gnu::always_inline]] inline std::optional<DateText> scan_iso(std::string_view text) {
  const bool has_time = text.size() == 19 || (text.size() == 20 && text[19] == 'Z');
  if ((text.size() != 10 && !has_time) || text[4] != '-' || text[7] != '-') return std::nullopt;
  bool digits = true;
  const auto pair = [&](size_t at) {
    digits = digits && is_digit(text[at]) && is_digit(text[at + 1]);
    return (text[at] - '0') * 10 + (text[at + 1] - '0');
  };
  DateText date = {.year = pair(0) * 100 + pair(2), .month = pair(5), .day = pair(8), .has_time = has_time};
  if (has_time) {
    const int hour = pair(11);
    const int minute = pair(14);
    const int second = pair(17);
    const bool separated = (text[10] == 'T' || text[10] == ' ') && text[13] == ':' && text[16] == ':';
    if (!separated || hour > 23 || minute > 59 || second > 60) return std::nullopt;
    date.seconds = hour * 3600 + minute * 60 + second;
  }
  return digits ? std::optional(date) : std::nullopt;
}

}  // namespace

bool DateText::exists(DateOrder order) const {
  const bool swapped = order_open && order == DateOrder::month_first;
  return make_day(short_year ? 2000 + year : year, swapped ? day : month, swapped ? month : day).ok();
}

std::optional<DateText> scan_date(std::string_view text) {
  if (const std::optional<DateText> iso = scan_iso(text))
    return iso->exists(DateOrder::day_first) ? iso : std::nullopt;
  if (text.size() < 6 || text.size() > 64) return std::nullopt;
  // Every spelling ends in a digit, AM, PM or a zone; most text is ruled out here.
  const char last = static_cast<char>(text.back() | 0x20);
  if (!is_digit(text.back()) && last != 'm' && last != 'z' && last != 'c' && last != 't') return std::nullopt;
  const std::optional<DateText> date = DateScanner(text).scan();
  return date && (date->exists(DateOrder::day_first) || date->exists(DateOrder::month_first)) ? date
                                                                                              : std::nullopt;
}

Value settle_date(DateText text, Style style) {
  if (text.short_year) {
    if (style.century_from == 0) {
      return Value::fault("has a year of two digits; give the source --century-from YEAR, such as 1950");
    }
    text.year = style.century_from + (text.year + 100 - style.century_from % 100) % 100;
    text.short_year = false;
  }
  if (text.order_open) {
    if (style.order == DateOrder::open && text.day != text.month && text.day <= 12 && text.month <= 12) {
      return Value::fault("could have the day or the month first; give the source --date-order dmy or mdy");
    }
    if (style.order == DateOrder::month_first || (style.order == DateOrder::open && text.month > 12)) {
      std::swap(text.day, text.month);
    }
  }
  const auto day = make_day(text.year, text.month, text.day);
  if (!day.ok())
    return Value::fault("is no date in the order of the others; check the source's --date-order");
  if (!text.has_time) return checked_date(day_number(day));
  const int64_t seconds = day_number(day) * seconds_per_day + text.seconds - text.offset * 60;
  return checked_time({seconds, text.nanoseconds, text.offset});
}

Value read_iso_day(std::string_view text) {
  if (text.size() != 10) return Value::null();
  // A digit in each byte, and zero in place of each dash.
  const uint64_t first = load<uint64_t>(text.data()) ^ load<uint64_t>("0000-00-");
  const uint64_t digits = (first & 0xFFFFFFFF) | (first >> 8 & 0xFFFF00000000) |
                          uint64_t{load<uint16_t>(&text[8]) ^ 0x3030U} << 48;
  if ((first & 0xFF0000FF00000000) != 0 ||
      (((digits + 0x7676767676767676) | digits) & 0x8080808080808080) != 0)
    return Value::null();
  const uint64_t pairs = digits * (1 + (10 << 8)) >> 8;
  const auto pair = [pairs](int position) { return static_cast<int>(pairs >> 16 * position & 0xFF); };
  const auto day = make_day(pair(0) * 100 + pair(1), pair(2), pair(3));
  // Most days are in every month, and the calendar's own check has branches that cannot be predicted.
  const bool exists = (day.month().ok() && pair(3) >= 1 && pair(3) <= 28) || day.ok();
  return exists ? Value::of_date(day_number(day)) : Value::null();
}

bool is_iso_date(std::string_view text) {
  return text.size() >= 10 && is_digit(text[2]) && text[4] == '-' && text[7] == '-' && scan_date(text);
}

Value checked_date(int64_t days) {
  constexpr int64_t first = -719528;
  constexpr int64_t last = 2932896;
  return days >= first && days <= last ? Value::of_date(days)
                                       : Value::fault("gives a date outside the years 0 to 9999");
}

Value checked_time(Time time) {
  const Value day = checked_date(local_day(time));
  return day.is(Kind::fault) ? day : Value::of_time(time);
}

char* write_date(char* to, int64_t days) {
  const auto day = calendar_day(days);
  const auto year = static_cast<unsigned>(static_cast<int>(day.year()));
  const uint64_t digits = eight_digits(year * 10000 + static_cast<unsigned>(day.month()) * 100 +
                                       static_cast<unsigned>(day.day()));
  to = store(to, ((digits & 0xFFFFFFFF) | (digits & 0xFFFF00000000) << 8) + load<uint64_t>("0000-00-"));
  return store(to, static_cast<uint16_t>((digits >> 48) + 0x3030));
}

char* write_time(char* to, Time time) {
  const int64_t day = local_day(time);
  const int64_t second = time.seconds + time.offset * 60 - day * seconds_per_day;
  to = fmt::format_to(write_date(to, day), FMT_COMPILE("T{:02}:{:02}:{:02}"), second / 3600, second / 60 % 60,
                      second % 60);
  if (time.nanoseconds > 0) {
    to = fmt::format_to(to, FMT_COMPILE(".{:09}"), time.nanoseconds);
    while (std::string_view(to - 3, 3) == "000") to -= 3;
  }
  if (time.offset == 0) return copy(to, "Z");
  const int minutes = std::abs(time.offset);
  return fmt::format_to(to, FMT_COMPILE("{}{:02}:{:02}"), time.offset < 0 ? '-' : '+', minutes / 60,
                        minutes % 60);
}

}  // namespace filter
