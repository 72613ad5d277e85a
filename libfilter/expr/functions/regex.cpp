#include "libfilter/base/regex.hpp"

#include <fmt/format.h>

#include <array>
#include <unordered_map>

#include "libfilter/expr/function.hpp"
#include "libfilter/expr/functions/size_limit.hpp"

namespace filter {
namespace {

// Each thread has its own. Null if the pattern is malformed, and then `error` says why.
Regex* compiled(std::string_view pattern, std::string* error = nullptr) {
  thread_local std::unordered_map<std::string, Regex> cache;
  thread_local Regex* latest = nullptr;
  if (latest != nullptr && latest->pattern() == pattern) return latest;
  latest = nullptr;
  if (cache.size() > 256) cache.clear();
  Regex& regex = cache.try_emplace(std::string(pattern), pattern).first->second;
  if (error != nullptr) *error = regex.error();
  return latest = regex.error().empty() ? &regex : nullptr;
}

Value malformed() { return Value::fault("is not a regular expression in RE2's syntax").blaming(1); }

void check_pattern(Node& node, Arena& /*constants*/) {
  const Node& pattern = node.children[1];
  std::string error;
  if (pattern.is_constant() && pattern.constant.is(Kind::text) &&
      compiled(pattern.constant.chars(), &error) == nullptr)
    pattern.syntax->refuse(fmt::format("this regular expression is malformed: {}", printable(error)));
}

Value matches(const RowArguments& given) {
  Regex* const regex = compiled(given.text(1));
  return regex != nullptr ? Value::of_boolean(regex->search(given.text(0), 0, {})) : malformed();
}

// By default the first group if there is one, and else the whole match.
Value extract(const RowArguments& given) {
  Regex* const regex = compiled(given.text(1));
  if (regex == nullptr) return malformed();
  const auto group = static_cast<size_t>(given.integer(2, regex->group_count() > 0 ? 1 : 0));
  if (group > regex->group_count()) return Value::fault("is not one of the pattern's groups").blaming(2);
  const auto groups = given.arena.array<std::string_view>(group + 1);
  return regex->search(given.text(0), 0, groups) && groups.back().data() != nullptr
             ? Value::of_text(groups.back())
             : Value::null();
}

// Counting the whole match. Nothing if a backslash is followed by neither a digit nor another.
std::optional<size_t> groups_used_by(std::string_view replacement) {
  size_t used = 1;
  for (size_t at = 0; at < replacement.size(); ++at) {
    if (replacement[at] != '\\') continue;
    ++at;
    if (at == replacement.size() || (replacement[at] != '\\' && !is_digit(replacement[at])))
      return std::nullopt;
    if (is_digit(replacement[at])) used = std::max<size_t>(used, replacement[at] - '0' + 1);
  }
  return used;
}

Value replace_matches(const RowArguments& given) {
  Regex* const regex = compiled(given.text(1));
  if (regex == nullptr) return malformed();
  const std::string_view replacement = given.text(2);
  const std::optional<size_t> used = groups_used_by(replacement);
  if (!used || *used > regex->group_count() + 1) {
    return Value::fault(
               R"(is no replacement for that pattern; \1 stands for its first group, and \\ for a backslash)")
        .blaming(2);
  }
  const auto groups = given.arena.array<std::string_view>(*used);
  const std::string_view text = given.text(0);
  thread_local std::string result;
  result.clear();
  const char* done = nullptr;  // the end of the last match
  for (size_t from = 0; from <= text.size() && regex->search(text, from, groups);) {
    const std::string_view match = groups[0];
    from = static_cast<size_t>(match.end() - text.begin());
    if (match.empty()) {
      // It does not count right behind a match, nor inside a character, where RE2 finds \B.
      const bool inside = !first_characters(text.substr(from), 0).empty();
      from += std::max<size_t>(first_characters(text.substr(from), inside ? 0 : 1).size(), 1);
      if (inside || match.end() == done) continue;
    }
    result.append(done != nullptr ? done : text.begin(), match.begin());
    done = match.end();
    for (size_t at = 0; at < replacement.size(); ++at) {
      const bool escaped = replacement[at] == '\\';
      at += escaped ? 1 : 0;
      if (escaped && is_digit(replacement[at])) {
        result += groups[replacement[at] - '0'];
      } else {
        result += replacement[at];
      }
      if (result.size() > limits::record_bytes) return too_long();
    }
  }
  return done == nullptr ? given[0] : text_within_limit(result.append(done, text.end()), given.arena);
}

constexpr std::array functions = {
    Function{"=~", "tt", each<matches>, check_pattern},
    Function{"extract", "tt|i", each<extract>, check_pattern},
    Function{"regex_replace", "ttt", each<replace_matches>, check_pattern},
};

}  // namespace

std::span<const Function> regex_functions() { return functions; }

}  // namespace filter
