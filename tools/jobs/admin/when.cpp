#include "tools/jobs/admin/when.hpp"

#include <fcntl.h>
#include <re2/re2.h>

#include <filesystem>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/process/child.hpp"

namespace filter {
namespace {

// Each of these is a regular expression.
constexpr std::string_view minute = "[0-5]?[0-9]";
constexpr std::string_view hour = "[01]?[0-9]|2[0-3]";
constexpr std::string_view day = "0?[1-9]|[12][0-9]|3[01]";
constexpr std::string_view month = "0?[1-9]|1[0-2]";
constexpr std::string_view stride = "(/0?[1-9][0-9]?)?";

std::string list_of(const std::string& item) { return fmt::format("({0})(,({0}))*", item); }

std::string cron_field(std::string_view value) {
  return list_of(fmt::format(R"((\*|({0})-({0})){1}|{0})", value, stride));
}

std::string cron_pattern() {
  return fmt::format(
      "@(reboot|yearly|annually|monthly|weekly|daily|midnight|hourly)|{} +{} +{} +{} +{}", cron_field(minute),
      cron_field(hour), cron_field(day),
      cron_field(fmt::format("{}|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", month)),
      cron_field("[0-7]|(?i:mon|tue|wed|thu|fri|sat|sun)"));
}

std::string calendar_field(std::string_view value) {
  return fmt::format(R"((\*|{}))", list_of(fmt::format(R"(({0})(\.\.({0}))?{1})", value, stride)));
}

// As in systemd.time(7), without the zone, and with a space after each part.
std::string calendar_pattern() {
  const std::string weekdays = list_of(fmt::format(
      R"({0}(\.\.{0})?)", "(?i:(mon|fri|sun)(day)?|tue(sday)?|wed(nesday)?|thu(rsday)?|sat(urday)?)"));
  return fmt::format(
      "(minutely|hourly|daily|weekly|monthly|quarterly|semiannually|yearly|annually) |"
      "({} )?(({}-)?{}[-~]{} )?({}:{}(:{})? )?",
      weekdays, calendar_field("2[01][0-9][0-9]"), calendar_field(month), calendar_field(day),
      calendar_field(hour), calendar_field(minute), calendar_field(minute));
}

bool is_zone(const std::string& name) {
  return name == "UTC" || (RE2::FullMatch(name, "[A-Z][A-Za-z0-9_+/-]*") &&
                           std::filesystem::is_regular_file("/usr/share/zoneinfo/" + name));
}

// It knows more than a pattern can, such as that a range must ascend. The units may be for another host,
// though.
bool local_systemd_objects(std::string_view when) {
  const std::string path = "/usr/bin/systemd-analyze";
  if (!std::filesystem::exists(path)) return false;
  const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  return !Child({.path = path,
                 .words = {path, "calendar", std::string(when)},
                 .streams = {nothing.get(), nothing.get()},
                 .errors = nothing.get()})
              .wait()
              .is_success();
}

}  // namespace

Scheduler scheduler_of(std::string_view when) {
  if (RE2::FullMatch(std::string(when), cron_pattern())) return Scheduler::cron;
  const size_t space = when.rfind(' ');
  const bool has_zone = space != std::string_view::npos && is_zone(std::string(when.substr(space + 1)));
  if (RE2::FullMatch(std::string(has_zone ? when.substr(0, space) : when) + ' ', calendar_pattern()) &&
      !local_systemd_objects(when))
    return Scheduler::systemd;
  fail_usage(
      "{} is no schedule; write daily, 02:30 or 'Mon..Fri 02:30' for systemd, or @daily or '30 2 * * 1-5' "
      "for "
      "cron",
      in_quotes(when));
}

}  // namespace filter
