// The only file that includes toml++.

#include "tools/jobs/file/setting.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "libfilter/base/suggest.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/io/descriptor.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

constexpr size_t most_bytes = 4 << 20;
constexpr size_t most_depth = 100;
constexpr size_t most_dots = 2000;

std::string read_whole(const std::string& file) {
  const Descriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status = {};
  if (!input || fstat(input.get(), &status) != 0)
    fail_usage("cannot read {}: {}", printable(without_passwords(file)), std::strerror(errno));
  if (!S_ISREG(status.st_mode)) fail_usage("{} is no regular file, as a job file must be", printable(file));
  if (static_cast<size_t>(status.st_size) > most_bytes)
    fail_usage("{} is over {} MiB, the limit for a job file", printable(file), most_bytes >> 20);
  std::string text(status.st_size, '\0');
  text.resize(read_at(input.get(), text, 0, file));
  return text;
}

// toml++ recurses once for each part of a dotted key, without a limit.
void check_dotted_keys(std::string_view text, const std::string& file) {
  Setting here = {.place = {file, 1}};
  size_t dots = 0;
  for (const char c : text) {
    dots = c == '=' || c == ',' || c == '\n' ? 0 : dots + (c == '.' ? 1 : 0);
    if (dots > most_dots)
      here.refuse("this has over {} dots in one key or value, which is the limit", most_dots);
    if (c == '\n') ++here.place.line;
  }
}

Setting convert(const toml::node& node, const std::string& key, const std::string& file, size_t depth) {
  Setting setting = {key, {file, node.source().begin.line}};
  if (depth > most_depth) setting.refuse("this is nested over {} deep, which is the limit", most_depth);
  if (const toml::table* const table = node.as_table()) {
    for (const auto& [name, value] : *table)
      setting.children.push_back(convert(value, std::string(name.str()), file, depth + 1));
    std::ranges::stable_sort(setting.children, {}, [](const Setting& child) { return child.place.line; });
  } else if (const toml::array* const list = node.as_array()) {
    setting.type = Setting::Type::list;
    for (const toml::node& item : *list) setting.children.push_back(convert(item, key, file, depth + 1));
  } else if (const auto* const text = node.as_string()) {
    setting.type = Setting::Type::text;
    setting.spelling = text->get();
    if (setting.spelling.find('\0') != std::string::npos) setting.refuse("{} holds a NUL", printable(key));
  } else if (const auto* const integer = node.as_integer()) {
    setting.type = Setting::Type::integer;
    setting.spelling = std::to_string(integer->get());
  } else if (const auto* const number = node.as_floating_point()) {
    setting.type = Setting::Type::other_scalar;
    setting.spelling = fmt::format("{}", number->get());
  } else {
    setting.type = node.is_boolean() ? Setting::Type::boolean : Setting::Type::other_scalar;
    std::ostringstream spelling;
    node.visit([&](const auto& value) { spelling << value; });
    setting.spelling = spelling.str();
  }
  return setting;
}

}  // namespace

const std::string& Setting::text() const {
  if (type != Type::text) refuse("{} takes text in quotes", printable(key));
  if (trim(spelling).empty()) refuse("{} is empty", printable(key));
  return spelling;
}

const std::string& Setting::scalar() const {
  if (type >= Type::list) refuse("{} takes one value, not a list or a table", printable(key));
  return spelling;
}

uint64_t Setting::number(uint64_t least, uint64_t most) const {
  if (type == Type::integer && !spelling.starts_with('-')) {
    if (const uint64_t value = std::stoull(spelling); value >= least && value <= most) return value;
  }
  refuse("{} takes a whole number from {}{}", key, least,
         most < INT64_MAX ? fmt::format(" to {}", most) : " up");
}

bool Setting::flag() const {
  if (type != Type::boolean) refuse("{} takes true or false, without quotes", key);
  return spelling == "true";
}

size_t Setting::choice(std::span<const std::string> choices) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end())
    refuse("{} cannot be {}{}", printable(key), in_quotes(spelling), suggest(spelling, choices));
  return found - choices.begin();
}

const std::vector<Setting>& Setting::list() const {
  if (type != Type::list || children.empty()) refuse("{} takes a list in [ ], of one item at least", key);
  return children;
}

const std::vector<Setting>& Setting::table() const {
  if (type != Type::table) refuse("{} takes a table, as in {{ KEY = VALUE }}", printable(key));
  return children;
}

void Setting::allow(const std::vector<std::string>& keys) const {
  for (const Setting& child : table()) {
    if (std::ranges::find(keys, child.key) == keys.end())
      child.refuse("{} has no key {}{}", printable(key), in_quotes(child.key), suggest(child.key, keys));
  }
}

const Setting* Setting::find(std::string_view name) const {
  const auto found = std::ranges::find(table(), name, &Setting::key);
  return found != children.end() ? &*found : nullptr;
}

Setting read_settings(const std::string& file) {
  const std::string text = read_whole(file);
  check_dotted_keys(text, file);
  try {
    return convert(toml::parse(text), "a job", file, 0);
  } catch (const toml::parse_error& error) {
    throw Error(ErrorClass::usage, "this is not TOML: " + printable(error.description()),
                {file, error.source().begin.line});
  }
}

}  // namespace filter
