#include "libfilter/formats/xml/names.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

// The commonest of the letters that every edition of XML 1.0 allows. Many parsers know only the oldest list.
constexpr auto letters = std::to_array<std::pair<int32_t, int32_t>>({
    {'A', 'Z'},       {'_', '_'},       {'a', 'z'},       {0xC0, 0xD6},   {0xD8, 0xF6},   {0xF8, 0x131},
    {0x134, 0x13E},   {0x141, 0x148},   {0x14A, 0x17E},   {0x391, 0x3A1}, {0x3A3, 0x3CE}, {0x401, 0x40C},
    {0x40E, 0x44F},   {0x451, 0x45C},   {0x5D0, 0x5EA},   {0x621, 0x63A}, {0x641, 0x64A}, {0x3041, 0x3094},
    {0x30A1, 0x30FA}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3},
});

bool is_allowed(int32_t code, bool first) {
  if (code == '-' || code == '.' || (code >= '0' && code <= '9')) return !first;
  return std::ranges::any_of(letters,
                             [code](auto range) { return code >= range.first && code <= range.second; });
}

// The size of the escape that `text` starts with, or 0.
size_t read_escape(std::string_view text, uint32_t& code) {
  if (!text.starts_with("_x")) return 0;
  text = text.substr(0, 11);
  const auto size =
      static_cast<size_t>(std::from_chars(text.begin() + 2, text.end(), code, 16).ptr - text.begin());
  return size >= 6 && text.substr(size, 1) == "_" && utf8proc_codepoint_valid(static_cast<int32_t>(code))
             ? size + 1
             : 0;
}

}  // namespace

std::string escape_xml_name(std::string_view name) {
  if (name.empty()) return "_x_";
  std::string escaped;
  for (std::string_view rest = name; !rest.empty();) {
    int32_t code = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(rest.data()),
                                       static_cast<utf8proc_ssize_t>(rest.size()), &code);
    // What follows the digits may itself become an escape, and so supply the closing underscore.
    const bool like_escape =
        name == "_x_" ||
        (rest.starts_with("_x") && rest.size() >= 6 &&
         rest.substr(2, 4).find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos);
    const std::string_view character = rest.substr(0, size > 0 ? size : 1);
    if (size > 0 && is_allowed(code, escaped.empty()) && (code != '_' || !like_escape)) {
      escaped += character;
    } else {
      escaped += fmt::format("_x{:04X}_", size > 0 ? code : 0xFFFD);
    }
    rest.remove_prefix(character.size());
  }
  return escaped;
}

std::string unescape_xml_name(std::string_view name) {
  std::string plain;
  if (name == "_x_") return plain;
  while (!name.empty()) {
    uint32_t code = 0;
    const size_t size = read_escape(name, code);
    std::array<char, 4> bytes = {name[0]};
    plain.append(bytes.data(), size > 0 ? encode_character(bytes.data(), code) : bytes.data() + 1);
    name.remove_prefix(std::max<size_t>(size, 1));
  }
  return plain;
}

}  // namespace filter
