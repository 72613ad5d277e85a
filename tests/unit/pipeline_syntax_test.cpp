#include "libfilter/process/pipeline_syntax.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "libfilter/base/error.hpp"

namespace filter {
namespace {

namespace fs = std::filesystem;

Command words(std::string_view text) { return parse_pipeline(text).commands.at(0); }

std::string refusal(std::string_view text) {
  try {
    parse_pipeline(text);
  } catch (const Error& error) {
    EXPECT_EQ(error.kind, ErrorClass::usage);
    return error.what();
  }
  return "";
}

// The position in `text` that the refusal's caret points to.
size_t caret(std::string_view text) {
  const std::string message = refusal(text);
  return message.ends_with('^') ? message.size() - message.rfind('\n') - 4 : std::string::npos;
}

TEST(PipelineSyntax, SplitsCommandsAndWords) {
  const PipelineSyntax pipeline = parse_pipeline(" a  -x\t1|b | c d ");
  EXPECT_EQ(pipeline.commands, (std::vector<Command>{{"a", "-x", "1"}, {"b"}, {"c", "d"}}));
  EXPECT_FALSE(pipeline.input || pipeline.output);
}

TEST(PipelineSyntax, QuotesAsTheShellDoes) {
  EXPECT_EQ(words(R"(a 'b | $c; "d"' "e 'f' \" \$ \\ \n" g\ h\| '' x'y'"z")"),
            (Command{"a", R"(b | $c; "d")", R"(e 'f' " $ \ \n)", "g h|", "", "xyz"}));
  EXPECT_EQ(words(R"(a "^b$" $ c#d out/{k}.csv n=1 x~)"),
            (Command{"a", "^b$", "$", "c#d", "out/{k}.csv", "n=1", "x~"}));
}

TEST(PipelineSyntax, GoesOnOverLinesAtABarOrABackslash) {
  EXPECT_EQ(parse_pipeline("\n a |\n b \\\n c\n | d\n").commands,
            (std::vector<Command>{{"a"}, {"b", "c"}, {"d"}}));
  EXPECT_EQ(caret("a\nb"), 1U);
}

TEST(PipelineSyntax, AVariableIsPartOfOneWord) {
  setenv("syntax_odd", "/* | 'x' $y; ", 1);
  setenv("syntax_empty", "", 1);
  EXPECT_EQ(words(R"(a $syntax_odd "<${syntax_odd}>" $syntax_empty '$syntax_odd')"),
            (Command{"a", "/* | 'x' $y; ", "</* | 'x' $y; >", "", "$syntax_odd"}));
  EXPECT_EQ(caret("a x$syntax_unset"), 3U);
  EXPECT_TRUE(refusal("a \"$syntax_unset\"").starts_with("$syntax_unset is not set"));
}

TEST(PipelineSyntax, TakesAFirstInputAndALastOutput) {
  for (const char* const text : {"a <in | b c>'o t'", "< in a | > 'o t' b c"}) {
    const PipelineSyntax pipeline = parse_pipeline(text);
    EXPECT_EQ(pipeline.commands, (std::vector<Command>{{"a"}, {"b", "c"}}));
    EXPECT_EQ(pipeline.input, "in");
    EXPECT_EQ(pipeline.output, "o t");
  }
}

TEST(PipelineSyntax, ExpandsGlobsThatAreNotQuoted) {
  std::string folder = fs::temp_directory_path() / "syntax[1]-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  const fs::path home = fs::current_path();
  fs::current_path(folder);
  for (const char* const name : {"b.csv", "a b.csv", "-d.csv", ".hidden.csv"}) std::ofstream(name).put('x');
  setenv("syntax_folder", folder.c_str(), 1);
  setenv("syntax_glob", "*.csv", 1);

  EXPECT_EQ(words("x *.csv"), (Command{"x", "./-d.csv", "a b.csv", "b.csv"}));
  EXPECT_EQ(words("x $syntax_folder/[b-c].cs?"), (Command{"x", folder + "/b.csv"}));
  EXPECT_EQ(words(R"(x '*'.csv \*.csv $syntax_glob *.tsv)"),
            (Command{"x", "*.csv", "*.csv", "*.csv", "*.tsv"}));
  EXPECT_EQ(parse_pipeline("x < b*").input, "b.csv");
  EXPECT_EQ(caret("x < *.csv"), 2U);
  fs::current_path(home);
  fs::remove_all(folder);
}

TEST(PipelineSyntax, ExpandsHome) {
  setenv("HOME", "/some one", 1);
  EXPECT_EQ(words("a ~ ~/b '~'"), (Command{"a", "/some one", "/some one/b", "~"}));
}

TEST(PipelineSyntax, PointsAtWhatItRefuses) {
  const std::vector<std::pair<std::string_view, size_t>> cases = {
      {"", 0},           {"a |", 3},       {"| a", 0},       {"a | | b", 4},   {"a; b", 1},
      {"a && b", 2},     {"a || b", 2},    {"a &", 2},       {"a |& b", 3},    {"a $(b)", 2},
      {"a \"$(b)\"", 3}, {"a `b`", 2},     {"a \"`b`\"", 3}, {"(a)", 0},       {"a $1", 2},
      {"a ${b:-c}", 2},  {"a $'b'", 2},    {"a # b", 2},     {"a >> b", 2},    {"a 2> b", 2},
      {"a >&2", 2},      {"a << b", 2},    {"a <(b)", 2},    {"a >", 2},       {"a > b | c", 6},
      {"a | b < c", 6},  {"a > b > c", 6}, {"< a", 0},       {"a 'b", 2},      {"a \"b", 2},
      {"a \\", 2},       {"n=1 a", 0},     {"a ~root/b", 2}, {{"a\0b", 3}, 1},
  };
  for (const auto& [text, position] : cases) EXPECT_EQ(caret(text), position) << text;
}

}  // namespace
}  // namespace filter
