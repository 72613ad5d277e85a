#include "tools/jobs/store/columns.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "libfilter/base/unicode.hpp"
#include "libfilter/record/json_text.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

constexpr std::array<std::string_view, 7> status_names = {"STARTING", "STARTED",   "STOPPING", "STOPPED",
                                                          "FAILED",   "COMPLETED", "ABANDONED"};
constexpr size_t longest_text = 4000;

}  // namespace

std::string_view name_of(Status status) { return status_names.at(static_cast<size_t>(status)); }

namespace repo {

Status parse_status(std::string_view name) {
  const auto* const found = std::ranges::find(status_names, name);
  if (found == status_names.end())
    fail(ErrorClass::system, "the job repository has the unknown status {}", in_quotes(name));
  return static_cast<Status>(found - status_names.begin());
}

int64_t present_time() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

std::string encode_values(const Values& values) {
  Arena arena;
  JsonBuilder object(true, arena);
  for (const auto& [name, value] : values) object.add(name, Value::of_text(arena.copy(value)));
  return std::string(object.finish().chars());
}

Values decode_values(std::string_view json) {
  Arena arena;
  Values values;
  for (JsonItems items(Value::of_text(arena.copy(json), Kind::nested), arena); items.next();)
    values.emplace(items.key(), text_of(items.value(), arena));
  return values;
}

std::string storable(std::string_view text) {
  const std::string safe = without_passwords(text);
  std::string lines;
  for (const std::string& line : split(first_characters(safe, longest_text), '\n'))
    lines += (lines.empty() ? "" : "\n") + printable(line);
  return lines;
}

}  // namespace repo
}  // namespace filter
