#include "libfilter/formats/lines/widths.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {

std::vector<Width> parse_widths(std::string_view list) {
  constexpr size_t longest_line = 1'000'000;
  std::vector<Width> widths;
  std::unordered_set<std::string> names;
  size_t total = 0;
  for (const std::string_view item : split(list, ',')) {
    const size_t colon = item.rfind(':');
    const bool has_colon = colon != std::string_view::npos;
    const std::string_view digits = trim(has_colon ? item.substr(colon + 1) : item);
    Width& width = widths.emplace_back();
    width.name = has_colon ? trim(item.substr(0, colon)) : "";
    width.gap = has_colon && width.name.empty();
    if (std::from_chars(digits.begin(), digits.end(), width.characters).ptr != digits.end() ||
        width.characters == 0) {
      fail_usage("--widths has {} where a name and a width belong, as in isin:12,qty:3", in_quotes(item));
    }
    if (!width.name.empty() && !names.insert(width.name).second)
      fail_usage("--widths names {} twice", in_quotes(width.name));
    if (width.characters > longest_line - total)
      fail_usage("--widths adds up to over {} characters, which is the limit", longest_line);
    total += width.characters;
  }
  if (std::ranges::all_of(widths, &Width::gap)) fail_usage("--widths names no field");
  return widths;
}

}  // namespace filter
