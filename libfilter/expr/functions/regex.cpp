#include <fmt/format.h>
#include <re2/re2.h>

#include <array>
#include <unordered_map>

#include "libfilter/expr/function.hpp"
#include "libfilter/expr/functions/size_limit.hpp"

namespace filter {
namespace {

re2::StringPiece piece(std::string_view text) { return {text.data(), text.size()}; }

// Each thread compiles its own: one RE2 takes a lock for every match, and the cores would queue for it.
const RE2& compiled(std::string_view pattern) {
  thread_local std::unordered_map<std::string, std::unique_ptr<RE2>> cache;
  thread_local const RE2* latest = nullptr;
  if (latest != nullptr && latest->pattern() == pattern) return *latest;
  if (cache.size() > 256) cache.clear();
  std::unique_ptr<RE2>& regex = cache[std::string(pattern)];
  if (!regex) regex = std::make_unique<RE2>(piece(pattern), RE2::Quiet);
  return *(latest = regex.get());
}

Value malformed() { return Value::fault("is not a regular expression in RE2's syntax").blaming(1); }

void check_pattern(Node& node, Arena& /*constants*/) {
  const Node& pattern = node.children[1];
  if (!pattern.is_constant() || !pattern.constant.is(Kind::text)) return;
  const RE2& regex = compiled(pattern.constant.chars());
  if (!regex.ok())
    pattern.syntax->refuse(fmt::format("this regular expression is malformed: {}", printable(regex.error())));
}

Value matches(const Arguments& given) {
  const RE2& regex = compiled(given.text(1));
  return regex.ok() ? Value::of_boolean(RE2::PartialMatch(piece(given.text(0)), regex)) : malformed();
}

// By default the first group if there is one, and else the whole match.
Value extract(const Arguments& given) {
  const RE2& regex = compiled(given.text(1));
  if (!regex.ok()) return malformed();
  const int64_t group = given.integer(2, regex.NumberOfCapturingGroups() > 0 ? 1 : 0);
  if (group < 0 || group > regex.NumberOfCapturingGroups())
    return Value::fault("is not one of the pattern's groups").blaming(2);
  const auto groups = given.arena.array<re2::StringPiece>(static_cast<size_t>(group) + 1);
  const bool found = regex.Match(piece(given.text(0)), 0, given.text(0).size(), RE2::UNANCHORED,
                                 groups.data(), static_cast<int>(groups.size()));
  return found && groups.back().data() != nullptr
             ? Value::of_text({groups.back().data(), groups.back().size()})
             : Value::null();
}

Value replace(const Arguments& given) {
  const RE2& regex = compiled(given.text(1));
  if (!regex.ok()) return malformed();
  std::string text;
  if (!regex.CheckRewriteString(piece(given.text(2)), &text)) {
    return Value::fault(
               R"(is no replacement for that pattern; \1 stands for its first group, and \\ for a backslash)")
        .blaming(2);
  }
  text = given.text(0);
  return RE2::GlobalReplace(&text, regex, piece(given.text(2))) == 0 ? given[0]
                                                                     : text_within_limit(text, given.arena);
}

constexpr std::array functions = {
    Function{"=~", "tt", each<matches>, check_pattern},
    Function{"extract", "tt|i", each<extract>, check_pattern},
    Function{"regex_replace", "ttt", each<replace>, check_pattern},
};

}  // namespace

std::span<const Function> regex_functions() { return functions; }

}  // namespace filter
