#include "libfilter/cli/source_options.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/formats/lines/line_source.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  arguments.exclusive({"regex", "widths"});
  LineOptions options;
  options.regex = arguments.text("regex");
  if (const auto widths = arguments.text("widths")) options.widths = parse_widths(*widths);
  options.comment = arguments.text("comment").value_or("");
  options.reading = read_reading_options(arguments);
  return make_line_source(read_text_options(arguments), std::move(options));
}

}  // namespace

Tool linesrc_tool() {
  return {"linesrc",
          Role::source,
          "read lines: whole, by a regular expression, or in fixed widths",
          "[FILE]...",
          "linesrc names.txt | fsort line | fsink sorted.txt\n"
          R"(linesrc --regex '(?P<verb>\w+) (?P<path>\S+) (?P<status>\d+)' access.log)",
          std::vector<Option>{
              {"regex", 0, "PATTERN", "its named groups are the fields (default: line)"},
              {"widths", 0, "A:N,B:N", "the fields and their widths in characters"},
          } + reading_options(true) +
              text_source_options(true) + std::vector{part_option},
          make};
}

}  // namespace filter
