#include <array>

#include "libfilter/base/lines.hpp"
#include "libfilter/base/simd/kernels.hpp"
#include "libfilter/formats/json/block_parser.hpp"
#include "libfilter/formats/json/splitter.hpp"
#include "libfilter/record/json_tokens.hpp"
#include "tests/unit/property.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

struct PlainScan {
  JsonScan scan;
  std::vector<uint32_t> marks;
};

PlainScan scan_plainly(std::string_view text) {
  PlainScan result;
  bool escaped = false;
  bool in_string = false;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    // The kernel may look one byte past the end.
    const char next = *(text.data() + at + 1);
    if ((c == '\\' && next != 'n' && next != '"') || is_line_end(c))
      result.marks.push_back(static_cast<uint32_t>(at));
    if (c == '"' && !escaped) in_string = !in_string;
    escaped = !escaped && c == '\\';
    if (in_string || depth < 0) continue;
    if (c == '[' || c == '{') ++depth;
    if (c == ',' && depth == 0) result.scan.last_comma = at;
    if ((c == ']' || c == '}') && --depth <= 0)
      (depth == 0 ? result.scan.last_close : result.scan.unmatched) = at;
  }
  return result;
}

TEST(JsonKernels, AgreeWithAPlainScanAtEveryCut) {
  check_property(200, [] {
    const std::string text = any_text({"{", "[", "[[", "}", "]", ",", "\"", "\"\"", "\\", "\\\\", "\n", "\r",
                                       "n", "é", std::string(13, 'x')},
                                      80);
    for (size_t cut = 0; cut <= text.size(); ++cut) {
      const Block block = block_of(text.substr(0, cut));
      const auto [expected, expected_marks] = scan_plainly(block.text);
      for (const Kernels* const* kernels = runnable_kernels(); *kernels != nullptr; ++kernels) {
        const JsonScan scan = (*kernels)->scan_json(block.text.data(), cut);
        require_equal(std::array{scan.last_comma, scan.last_close, scan.unmatched},
                      std::array{expected.last_comma, expected.last_close, expected.unmatched},
                      "the last comma, last close and unmatched bracket");
        std::vector<uint32_t> marks(cut + 64);
        marks.resize((*kernels)->find_json_marks(block.text.data(), 0, cut, marks.data()));
        require_equal(marks, expected_marks, "marks");
      }
    }
  });
}

// With a ~ wherever white space may stand.
std::string any_value(size_t depth) {
  const size_t kind = any_below(depth > 0 ? 4 : 2);
  if (kind == 0) return any_of<std::string>({"0", "-1.50e3", "true", "false"});
  if (kind == 1) return '"' + any_text({"a", "]", "}", "{", ",", "\\\"", "\\\\", "\\n", "é"}, 5) + '"';
  std::string text = kind == 2 ? "[~" : "{~";
  for (size_t count = any_below(3); count > 0; --count)
    text += (kind == 2 ? "" : "\"k\"~:~") + any_value(depth - 1) + (count > 1 ? "~,~" : "~");
  return text + (kind == 2 ? "]" : "}");
}

std::string spaced(std::string_view text, std::string_view space) {
  std::string result;
  for (const char& c : text) result += c == '~' ? space : std::string_view(&c, 1);
  return result;
}

// Each record is {"v": [VALUE]}, so that the text of its one cell is JSON.
struct Records {
  std::string text;
  Table table;
};

Records any_records(std::string_view separator) {
  Records records;
  for (size_t count = any_below(5); count > 0; --count) {
    const std::string value = "[~" + any_value(2) + "~]";
    records.table.push_back({spaced(value, "")});
    records.text += "{~\"v\":~" + value + "~}" + std::string(count > 1 ? separator : "");
  }
  return records;
}

// As a source does with an input that arrives in two pieces. With a path, the records are elements.
void require_records_at_every_cut(const std::string& text, const Table& expected,
                                  const std::optional<std::vector<std::string>>& path) {
  for (size_t cut = 0; cut <= text.size(); ++cut) {
    JsonEnvelope envelope(path.value_or(std::vector<std::string>()));
    Table table;
    size_t done = 0;
    size_t lines = 0;
    for (const bool last : {false, true}) {
      Block block = block_of(text.substr(done, last ? text.size() : cut));
      const size_t size = path   ? envelope.take(block.text, last, block.parts)
                          : last ? block.text.size()
                                 : whole_json_records(block.text);
      block.text = block.text.substr(0, size);
      done += size;
      Batch batch;
      lines += parse_json_block(block, path.has_value(), {Content::string}, batch, [] {});
      require_equal(batch.rejects.size(), 0U, "bad records with a cut at " + std::to_string(cut));
      for (Row& row : table_of(batch)) table.push_back(std::move(row));
    }
    require_equal(table, expected, "records with a cut at " + std::to_string(cut));
    require_equal(lines, count_line_ends(text), "lines with a cut at " + std::to_string(cut));
  }
}

std::string any_space() { return any_of<std::string>({"", " ", "\n", "\r\n", "\n  "}); }

TEST(JsonSplitter, FindsRecordsInSequenceAtEveryCut) {
  check_property(200, [] {
    const Records records = any_records(any_space());
    require_records_at_every_cut(spaced("~" + records.text + "~", any_space()), records.table, std::nullopt);
  });
}

TEST(JsonSplitter, AValueOfSeveralLinesStaysWholeBehindScalars) {
  require_records_at_every_cut("false\n\"{\" 1[\n2\n]\n", {{"false"}, {"{"}, {"1"}, {"[2]"}}, std::nullopt);
}

TEST(JsonSplitter, FindsTheElementsOfAnArrayAtEveryCut) {
  check_property(150, [] {
    const Records records = any_records("~,~");
    require_records_at_every_cut(spaced("~[~" + records.text + "~]~", any_space()), records.table,
                                 std::vector<std::string>());
  });
}

TEST(JsonSplitter, FollowsAPathPastOtherValuesAtEveryCut) {
  check_property(100, [] {
    const Records records = any_records("~,~");
    const std::string text = R"({~"b":~[{"v":0}],~"a"~:~{~"x":~)" + any_value(2) + R"(~,~"b":~[~)" +
                             records.text + R"(~]~},~"z":~)" + any_value(2) + "~}~";
    require_records_at_every_cut(spaced(text, any_space()), records.table,
                                 std::vector<std::string>{"a", "b"});
  });
}

TEST(JsonSplitter, RefusesAnArrayThatIsCutShortAnywhere) {
  const std::string text = R"([{"a":"]"}, 12, [3], "x"])";
  for (size_t cut = 1; cut < text.size(); ++cut) {
    Block block = block_of(text.substr(0, cut));
    EXPECT_THROW(JsonEnvelope({}).take(block.text, true, block.parts), Error) << cut;
  }
}

TEST(JsonText, OnlyTheGrammarIsJson) {
  Arena arena;
  for (const char* good :
       {"0", "-0.5e+7", R"("\u00e9\/")", R"("\\")", "[]", "{}", R"( {"a": [1, {"b": null}]} )"})
    EXPECT_TRUE(is_json(arena.copy(good))) << good;
  for (const char* bad :
       {"",   "01",  "1.",      "+1",        "nul",      "truex",    "[1,]", "[1 2]",   "{\"a\"}", "{a:1}",
        "[}", "1 2", R"("\x")", R"("\u12")", "\"a\tb\"", "\"\xFF\"", "\"",   R"("a\")", R"("a"b)", R"(["a)"})
    EXPECT_FALSE(is_json(arena.copy(bad))) << bad;
}

// A stream's cells are not checked, and writers read past the end of whatever text they get.
TEST(JsonText, EvenALoneQuoteGivesTextWithPadding) {
  Arena arena;
  const std::string_view token = arena.copy("\"");
  const std::string_view text = value_of_json(token, {Content::string}, arena).chars();
  EXPECT_EQ(text, "");
  EXPECT_TRUE(text.data() == token.data());
}

TEST(JsonText, EscapesAreUndone) {
  Arena arena;
  EXPECT_EQ(unescape_json(R"(a\n\"\\\/\u00e9\ud83d\ude00)", arena), "a\n\"\\/é😀");
  EXPECT_EQ(unescape_json(R"(\ud83dx)", arena), "\uFFFDx");
}

}  // namespace
}  // namespace filter
