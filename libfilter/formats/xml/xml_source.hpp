#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libfilter/formats/text_source.hpp"
#include "libfilter/record/sample.hpp"

namespace filter {

struct XmlOptions {
  std::string record;        // the name of the records' elements; empty for the root's children
  std::vector<Field> lists;  // elements that make a list even where there is only one
  ReadingOptions reading;
};

std::unique_ptr<Source> make_xml_source(TextOptions text, XmlOptions options = {});

}  // namespace filter
