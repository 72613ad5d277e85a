#pragma once

// Field names as element names. A character that XML forbids there is spelled as in SQL/XML, so that "unit
// price" is unit_x0020_price. The empty name is _x_.

#include <string>
#include <string_view>

namespace filter {

std::string escape_xml_name(std::string_view name);
std::string unescape_xml_name(std::string_view name);

// Without its namespace prefix.
inline std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

// Whether the user's `wanted` stands for an element. A prefix matters only if the user gave one.
inline bool is_named(std::string_view element, std::string_view wanted) {
  return element == wanted || local_name(element) == wanted;
}

}  // namespace filter
