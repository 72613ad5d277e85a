// The quick ways to check and search text, each against a plain one.

#include <fmt/format.h>
#include <re2/re2.h>

#include "libfilter/base/regex.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/record/compare.hpp"
#include "tests/unit/property.hpp"

namespace filter {
namespace {

TEST(Text, TheVectorCheckOfUtf8AgreesWithDecoding) {
  const std::vector<std::string> good = {"a",
                                         std::string(61, 'x'),
                                         "é",
                                         "߿",
                                         "ࠀ",
                                         "€",
                                         "\xED\x9F\xBF",
                                         "\xEF\xBF\xBF",
                                         "𐀀",
                                         "\xF4\x8F\xBF\xBF",
                                         "ééééééééééééééééééééééééééééééé"};
  const std::vector<std::string> bytes = {"\x80", "\x8F", "\x90", "\x9F", "\xA0", "\xBF",
                                          "\xC0", "\xC1", "\xC2", "\xE0", "\xE1", "\xED",
                                          "\xF0", "\xF1", "\xF4", "\xF5", "\xFF"};
  check_property(3000, [&] {
    // The doubtful bytes come near the end of a stretch, or of the text.
    const auto filler = any_of<std::string>({"x", "é", "€"});
    std::string text = any_text(good, 4);
    for (const size_t size = 250 + any_below(10); text.size() < size;) text += filler;
    text += any_text(bytes, 4);
    if (any_below(4) > 0) text += any_text(good, 30);
    require_equal(is_valid_utf8(text), valid_utf8_prefix(text) == text.size(), printable(text));
  });
}

TEST(Text, OrderGoesByTheNormalForm) {
  const std::vector<std::string> pieces = {"a", "e", "f", "z", "é", "\xCC\x81", "<", "\xCC\xB8", "~"};
  check_property(3000, [&] {
    Arena arena;
    const std::string start = any_text(pieces, 3);
    const std::string a = start + any_text(pieces, 3);
    const std::string b = start + any_text(pieces, 3);
    require_equal(sorts_before(Value::of_text(a), Value::of_text(b), false, arena),
                  composed(a, arena) < composed(b, arena), a + " before " + b);
  });
}

std::string any_pattern(int depth) {
  std::string pattern;
  for (size_t left = 1 + any_below(3); left > 0; --left) {
    pattern += depth > 0 && any_below(3) == 0
                   ? any_of<std::string>({"(", "(?:", "(?P<n>", "(?i:"}) + any_pattern(depth - 1) + ")"
                   : any_of<std::string>({"a",     "b",      "é",     ".",           "[ab]",     "[^a]",
                                          "[]a]",  R"(\s)",  R"(\S)", R"(\w)",       R"(\W)",    R"(\d)",
                                          R"(\b)", R"(\B)",  "^",     "$",           R"(\z)",    R"(\v)",
                                          R"(\n)", R"(\pL)", "",      "[[:upper:]]", R"([\s\d])"});
    pattern += any_of<std::string>(
        {"", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{,2}", "{01}", "|"});
  }
  return pattern;
}

template <typename Piece>
std::string described(bool found, const std::vector<Piece>& groups, std::string_view text) {
  std::string description = found ? "" : "no match";
  for (size_t i = 0; found && i < groups.size(); ++i) {
    description += groups[i].data() == nullptr
                       ? "- "
                       : fmt::format("{}+{} ", groups[i].data() - text.data(), groups[i].size());
  }
  return description;
}

TEST(Regex, MachineCodeGivesTheResultsOfRe2) {
  check_property(1500, [] {
    const std::string pattern = any_pattern(2);
    const RE2 reference(pattern, RE2::Quiet);
    Regex regex(pattern);
    require_equal(regex.error().empty(), reference.ok(), pattern);
    if (!reference.ok()) return;
    Arena arena;
    // The first searches are RE2's own.
    for (int i = 0; i < 250; ++i) regex.search(arena.copy(""), 0, {});

    std::vector<std::string_view> groups(regex.group_count() + 1);
    std::vector<re2::StringPiece> expected(groups.size());
    for (int i = 0; i < 6; ++i) {
      const std::string_view text =
          arena.copy(any_text({"a", "b", "A", "é", " ", "\n", "\r", "\v", "1", "]"}, 7));
      const size_t from = first_characters(text, any_below(3)).size();
      const bool found = reference.Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED,
                                         expected.data(), static_cast<int>(expected.size()));
      require_equal(described(regex.search(text, from, groups), groups, text),
                    described(found, expected, text),
                    fmt::format("{} in {} from {}", pattern, in_quotes(text), from));
    }
  });
}

TEST(Regex, WhatWouldBacktrackForEverIsAnswered) {
  Regex regex("a*a*a*a*a*a*a*a*a*a*a*a*[bc]|(d)");
  Arena arena;
  const std::string_view text = arena.copy(std::string(400, 'a') + "d");
  std::array<std::string_view, 2> groups;
  for (int i = 0; i < 300; ++i) {
    ASSERT_TRUE(regex.search(text, 0, groups));
    ASSERT_EQ(groups[1].data(), &text.back());
  }
}

}  // namespace
}  // namespace filter
