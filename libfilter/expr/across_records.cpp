#include "libfilter/expr/across_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "libfilter/record/column.hpp"

namespace filter {
namespace {

constexpr std::array<AcrossRecords, 18> functions = {{
    {"row_number", "", false},
    {"lag", "a|i", false},
    {"cumsum", "n", false},
    {"rolling_mean", "ni", false},
    {"fill_down", "a", false},
    {"rank", "o|t", false},
    {"count", "|a", true},
    {"count_distinct", "a", true},
    {"sum", "n", true},
    {"mean", "n", true},
    {"min", "o", true},
    {"max", "o", true},
    {"median", "n", true},
    {"quantile", "nn", true},
    {"stddev", "n", true},
    {"first", "a", true},
    {"last", "a", true},
    {"list", "a", true},
}};

}  // namespace

std::span<const AcrossRecords> functions_across_records() { return functions; }

const AcrossRecords* find_across_records(std::string_view name) {
  const auto* const found = std::ranges::find(functions, name, &AcrossRecords::name);
  return found == functions.end() ? nullptr : found;
}

std::string letters_for(const Syntax& call, std::string_view signature) {
  const bool repeats = signature.ends_with('*');
  std::string letters(signature.substr(0, signature.size() - (repeats ? 1 : 0)));
  const size_t least = std::min(letters.find('|'), letters.size());
  std::erase(letters, '|');
  const size_t given = call.children.size();
  if (given < least || (given > letters.size() && !repeats)) {
    const std::string range = repeats                   ? fmt::format("at least {}", least)
                              : least == letters.size() ? std::to_string(least)
                                                        : fmt::format("{} to {}", least, letters.size());
    call.refuse(fmt::format("{}() takes {} argument{}, not {}", call.name, range,
                            range == "1" || range == "at least 1" ? "" : "s", given));
  }
  letters.resize(given, letters.empty() ? 'a' : letters.back());
  return letters;
}

std::vector<Assignment> hoist_calls(Syntax& syntax, bool (*wanted)(const AcrossRecords&), size_t& serial) {
  std::vector<Assignment> calls;
  for (Syntax& child : syntax.children)
    std::ranges::move(hoist_calls(child, wanted, serial), std::back_inserter(calls));
  const AcrossRecords* const function =
      syntax.kind == Syntax::Kind::call ? find_across_records(syntax.name) : nullptr;
  if (function == nullptr || !wanted(*function)) return calls;
  letters_for(syntax, function->signature);
  calls.push_back({std::string(hidden_prefix) + std::to_string(++serial), syntax});
  syntax.kind = Syntax::Kind::field;
  syntax.name = calls.back().name;
  syntax.children.clear();
  return calls;
}

}  // namespace filter
