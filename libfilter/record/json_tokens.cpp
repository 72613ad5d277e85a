#include "libfilter/record/json_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "libfilter/base/limits.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/record/json_text.hpp"

namespace filter {

bool JsonTokens::skip_nested(size_t depth) {
  static_assert(limits::nesting == 1000);
  if (depth > limits::nesting)
    return refuse("lists and objects are nested over 1000 deep, which is the limit");
  if (peek() == '{')
    return read_object(
        depth, [](auto... /*member*/) {},
        [](const char* /*text*/, const uint32_t* first, const uint32_t* /*end*/) { return first; });
  ++at;
  if (peek() == ']') return expect(']', "");
  do {
    if (!skip_value(depth)) return false;
  } while (peek() == ',' && expect(',', ""));
  return expect(']', "a comma or a closing bracket is missing");
}

bool is_json_escape(std::string_view rest) {
  switch (rest.empty() ? '\0' : rest[0]) {
    case '"':
    case '\\':
    case '/':
    case 'b':
    case 'f':
    case 'n':
    case 'r':
    case 't': return true;
    case 'u':
      return rest.size() > 4 &&
             std::ranges::all_of(rest.substr(1, 4), [](unsigned char c) { return std::isxdigit(c) != 0; });
    default: return false;
  }
}

bool is_json(std::string_view text) {
  for (size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    if (!is_json_escape(text.substr(at + 1))) return false;
  }
  // One value is short, and finding its tokens here spares every tool with expressions loading simdjson.
  thread_local std::vector<uint32_t> starts;
  starts.clear();
  const auto is_punctuation = [](char c) {
    return (c | 0x20) == '{' || (c | 0x20) == '}' || c == ',' || c == ':';
  };
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (!is_space(rest[0])) starts.push_back(static_cast<uint32_t>(at));
    if (rest[0] == '"') {
      const std::string_view string = rest.substr(0, json_string_size(rest));
      // One that is not closed takes in the rest, and may end in an escaped quote.
      const size_t backslashes = string.size() - 2 - string.find_last_not_of('\\', string.size() - 2);
      if (string.size() < 2 || string.back() != '"' || backslashes % 2 == 1 ||
          find_byte(string, [](auto byte) { return byte < 0x20; }) < string.size())
        return false;
      at += string.size();
    } else if (is_space(rest[0]) || is_punctuation(rest[0])) {
      ++at;
    } else {
      while (at < text.size() && !is_space(text[at]) && !is_punctuation(text[at])) ++at;
    }
  }
  starts.push_back(static_cast<uint32_t>(text.size()));
  JsonTokens tokens = {text.data(), starts.data(), &starts.back()};
  return is_valid_utf8(text) && tokens.skip_value() && tokens.at == tokens.end;
}

}  // namespace filter
