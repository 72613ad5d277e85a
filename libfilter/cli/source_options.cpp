#include "libfilter/cli/source_options.hpp"

#include <charconv>

#include "libfilter/base/unicode.hpp"
#include "libfilter/cli/budget_option.hpp"

namespace filter {
namespace {

Part parse_part(std::string_view text) {
  constexpr uint32_t most = 100'000;
  Part part = {0, 0};
  const char* const slash = std::from_chars(text.begin(), text.end(), part.number).ptr;
  if (slash == text.end() || *slash != '/' ||
      std::from_chars(slash + 1, text.end(), part.count).ptr != text.end() || part.number == 0 ||
      part.number > part.count || part.count > most) {
    fail_usage("--part takes K/N, such as 2/8, with K from 1 to N and N up to {}, not {}", most,
               in_quotes(text));
  }
  return part;
}

}  // namespace

std::vector<Option> text_source_options(bool lines) {
  std::vector<Option> options = {
      {"encoding", 0, "NAME", "such as cp1252 or utf-16 (default: UTF-8)"},
      {"file-field", 0, "NAME", "add a field with each record's file name"},
  };
  if (lines) {
    options.insert(options.begin(), {{"skip-lines", 0, "N", "leave out the first N lines"},
                                     {"skip-last", 0, "N", "leave out the last N lines, such as totals"},
                                     {"comment", 0, "TEXT", "leave out lines that start with it"}});
  }
  return options;
}

TextOptions read_text_options(const Arguments& arguments) {
  return {.paths = arguments.operands(),
          .encoding = arguments.text("encoding").value_or(""),
          .file_field = arguments.text("file-field").value_or(""),
          .skip_lines = arguments.number("skip-lines").value_or(0),
          .skip_last = arguments.number("skip-last").value_or(0),
          .part = parse_part(arguments.text("part").value_or("1/1")),
          .threads = read_threads(arguments)};
}

std::vector<Option> reading_options(bool columns) {
  std::vector<Option> options = {
      {"decimal-mark", 0, "MARK", ". or , where the numbers leave it open"},
      {"date-order", 0, "dmy|mdy", "for dates like 03/04/2024"},
      {"century-from", 0, "YEAR", "the earliest year that two digits can mean"},
  };
  if (columns)
    options.insert(options.begin(), {"text", 0, "FIELDS", "never take these for numbers or dates"});
  return options;
}

ReadingOptions read_reading_options(const Arguments& arguments) {
  ReadingOptions options;
  if (const auto mark = arguments.choice("decimal-mark", {".", ","}))
    options.mark = *mark == 0 ? DecimalMark::point : DecimalMark::comma;
  if (const auto order = arguments.choice("date-order", {"dmy", "mdy"}))
    options.order = *order == 0 ? DateOrder::day_first : DateOrder::month_first;
  options.century_from = static_cast<int16_t>(arguments.number("century-from", 1, 9900).value_or(0));
  options.verbatim = arguments.fields("text");
  return options;
}

}  // namespace filter
