#include "libfilter/base/unicode.hpp"
#include "libfilter/cli/source_options.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/formats/csv/csv_source.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  CsvOptions options;
  options.delimiter = arguments.character("delimiter");
  options.quote = arguments.text("quote") == "none" ? '\0' : arguments.character("quote");
  options.escape = arguments.character("escape").value_or('\0');
  const char quote = options.quote.value_or('"');
  // A quote that escapes itself is the default.
  if (options.escape == quote) options.escape = '\0';
  if (options.delimiter == quote || options.delimiter == options.escape)
    fail_usage("the delimiter must differ from the quote and the escape");
  options.comment = arguments.text("comment").value_or("");
  if (const auto names = arguments.text("names")) options.names = split(*names, ',');
  options.header = !arguments.has("no-header") && options.names.empty();
  options.find_titles = !arguments.has("skip-lines");
  options.ragged = arguments.has("ragged");
  options.reading = read_reading_options(arguments);
  return make_csv_source(read_text_options(arguments), std::move(options));
}

}  // namespace

Tool csvsrc_tool() {
  return {"csvsrc",
          Role::source,
          "read CSV, TSV and their kin, plain or in gzip or zstd",
          "[FILE]...",
          "csvsrc orders.csv | fmap 'total = price * qty' | fsink out.csv\n"
          "csvsrc --names id,name --encoding cp1252 2024-*.csv.gz",
          std::vector<Option>{
              {"delimiter", 'd', "CHAR", "default: found among , ; | and tab"},
              {"quote", 0, "CHAR", "default: \"; none turns quoting off"},
              {"escape", 0, "CHAR", "such as \\, where quotes are not doubled"},
              {"names", 0, "A,B", "there is no header; these are the fields"},
              {"no-header", 0, "", "there is no header; the fields are c1, c2..."},
              {"ragged", 0, "", "pad short rows, and name extra cells cN"},
          } + reading_options(true) +
              text_source_options(true) + std::vector{part_option},
          make};
}

}  // namespace filter
