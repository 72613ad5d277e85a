#include "libfilter/base/unicode.hpp"
#include "libfilter/cli/source_options.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/formats/json/json_source.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  JsonOptions options;
  if (const auto path = arguments.text("path")) options.path = split(*path, '.');
  options.reading = read_reading_options(arguments);
  return make_json_source(read_text_options(arguments), std::move(options));
}

}  // namespace

Tool jsonsrc_tool() {
  return {"jsonsrc",
          Role::source,
          "read JSON lines, objects one after another, or an array of any size",
          "[FILE]...",
          "jsonsrc reviews.jsonl.gz | ffilter 'overall <= 2' | fsink bad.csv\n"
          "curl -s \"$url\" | jsonsrc --path data.items",
          std::vector<Option>{{"path", 0, "A.B", "the records are the array under these keys"}} +
              reading_options(false) + text_source_options(false) + std::vector{part_option},
          make};
}

}  // namespace filter
