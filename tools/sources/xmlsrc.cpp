#include "libfilter/cli/source_options.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/formats/xml/xml_source.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  XmlOptions options;
  options.record = arguments.text("record").value_or("");
  options.lists = arguments.fields("list");
  options.reading = read_reading_options(arguments);
  return make_xml_source(read_text_options(arguments), std::move(options));
}

}  // namespace

Tool xmlsrc_tool() {
  return {"xmlsrc",
          Role::source,
          "read XML of any size; attributes and children are fields",
          "[FILE]...",
          "xmlsrc orders.xml.gz | fsink orders.csv\n"
          "curl -s \"$feed\" | xmlsrc --record item --list category",
          std::vector<Option>{
              {"record", 0, "NAME", "the records' element (default: the root's children)"},
              {"list", 0, "NAMES", "these make a list even where there is only one"},
          } + reading_options(true) +
              text_source_options(false),
          make};
}

}  // namespace filter
