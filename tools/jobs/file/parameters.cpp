#include <algorithm>
#include <filesystem>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/suggest.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/record/dates.hpp"
#include "tools/jobs/job.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

namespace fs = std::filesystem;

// One spelling for each value, so that 1.50 and 1.5 make one instance.
std::optional<std::string> canonical_number(std::string_view text, bool whole) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const size_t point = std::min(text.find('.'), text.size());
  std::string_view units = text.substr(0, point);
  std::string_view decimals = text.substr(std::min(point + 1, text.size()));
  if ((whole && point < text.size()) || (units.empty() && decimals.empty()) ||
      !std::ranges::all_of(units, is_digit) || !std::ranges::all_of(decimals, is_digit))
    return std::nullopt;
  while (units.starts_with('0')) units.remove_prefix(1);
  while (decimals.ends_with('0')) decimals.remove_suffix(1);
  return fmt::format("{}{}{}{}", negative && units.size() + decimals.size() > 0 ? "-" : "",
                     units.empty() ? "0" : units, decimals.empty() ? "" : ".", decimals);
}

// Links are followed only as far as the folder, so that the file keeps the name by which it was given.
std::string resolved_file(const fs::path& path) {
  std::error_code error;
  const fs::path folder = fs::weakly_canonical(path.parent_path(), error);
  return error ? path : (folder / path.filename()).lexically_normal();
}

}  // namespace

bool is_value_name(std::string_view name) {
  const auto fits = [](char c) { return (c >= 'a' && c <= 'z') || is_digit(c) || c == '_'; };
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, fits);
}

std::string read_parameter(const Parameter& parameter, const std::string& text, const std::string& folder) {
  std::string_view wanted;
  switch (parameter.type) {
    case Parameter::Type::text: return text;
    case Parameter::Type::integer:
      if (const auto number = canonical_number(text, true)) return *number;
      wanted = "a whole number";
      break;
    case Parameter::Type::number:
      if (const auto number = canonical_number(text, false)) return *number;
      wanted = "a number such as 12.5";
      break;
    case Parameter::Type::date:
      if (text.size() == 10 && is_iso_date(text) && scan_date(text)) return text;
      wanted = "a date as YYYY-MM-DD";
      break;
    case Parameter::Type::file:
      if (!text.empty() && text.find("://") == std::string::npos)
        return resolved_file(fs::path(folder) / text);
      wanted = "a file's name";
      break;
  }
  fail_usage("the parameter {} takes {}, not {}", parameter.name, wanted, in_quotes(without_passwords(text)));
}

Binding bind_parameters(const Job& job, std::span<const std::string> assignments) {
  std::vector<std::string> names(job.parameters.size());
  std::ranges::transform(job.parameters, names.begin(), &Parameter::name);

  Binding binding;
  for (const std::string& word : assignments) {
    const size_t equals = word.find('=');
    const std::string name = word.substr(0, equals);
    if (equals == std::string::npos || name.find("://") != std::string::npos)
      fail_usage("a parameter is given as NAME=VALUE, not as {}", in_quotes(without_passwords(word)));
    const auto parameter = std::ranges::find(job.parameters, name, &Parameter::name);
    if (parameter == job.parameters.end()) {
      fail_usage("{} has no parameter {}{}", printable(job.file), in_quotes(name),
                 names.empty() ? "; declare it under [params]" : suggest(name, names));
    }
    const std::string value = read_parameter(*parameter, word.substr(equals + 1), fs::current_path());
    if (!binding.values.emplace(name, value).second) fail_usage("the parameter {} is given twice", name);
  }

  for (const Parameter& parameter : job.parameters) {
    if (parameter.fallback) binding.values.emplace(parameter.name, *parameter.fallback);
    const auto found = binding.values.find(parameter.name);
    if (found == binding.values.end())
      fail_usage("{0} needs the parameter {1}; add {1}=VALUE", printable(job.file), parameter.name);
    const std::string& shown = binding.shown[parameter.name] = without_passwords(found->second);
    if (parameter.identifying) binding.identifying[parameter.name] = shown;
  }
  return binding;
}

Values nested_parameters(const Job& nested, const Values& outer, const std::string& folder) {
  Values values;
  for (const Parameter& parameter : nested.parameters) {
    const auto given = outer.find(parameter.name);
    if (given == outer.end() && !parameter.fallback)
      fail_usage("{} needs the parameter {}; declare it in this job too", printable(nested.file),
                 parameter.name);
    values[parameter.name] =
        given != outer.end() ? read_parameter(parameter, given->second, folder) : *parameter.fallback;
  }
  return values;
}

}  // namespace filter
