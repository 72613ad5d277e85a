// The first line holds switches, and the rest is an XML file.

#include "libfilter/formats/xml/xml_source.hpp"
#include "tests/fuzz/harness.hpp"

namespace filter {

void fuzz(std::string_view input) {
  const Switches switches(input);
  XmlOptions options;
  if (switches.has('r')) options.record = "i";
  if (switches.has('l')) options.lists.emplace_back("a");
  drain(make_xml_source({.paths = {file_with(input)}}, options), check_records);
}

}  // namespace filter
