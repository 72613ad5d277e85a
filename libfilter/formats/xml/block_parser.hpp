#pragma once

#include <functional>

#include "libfilter/formats/xml/outline.hpp"
#include "libfilter/formats/xml/record_tree.hpp"

namespace filter {

// Some of a document: its UTF-8 text from a place outside any record, without the XML declaration.
struct XmlBlock {
  XmlOutline start;
  std::string_view text;
  bool last;
};

// As TextParser::parse(). A malformed record is rejected, and any other fault is thrown.
size_t parse_xml_block(const XmlBlock& block, const XmlOptions& options, const FieldStyles& styles,
                       XmlNamesMet& met, Batch& batch, const std::function<void()>& flush);

// Throws the first fault, and keeps no records. The text may stop anywhere, unless it is the last.
void check_xml_block(const XmlBlock& block);

// The same for a block that starts with an unfinished record, unless skipping that would get past the fault.
void check_unfinished_xml_record(const XmlBlock& block);

}  // namespace filter
