#pragma once

// The little JSON that SQS's requests and answers need. What is malformed reads as missing.

#include <string>
#include <string_view>
#include <vector>

#include "libfilter/base/unicode.hpp"
#include "libfilter/record/json_text.hpp"

namespace filter::queue {

inline std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

// The items of a list, or the member of an object that has this key.
inline std::vector<std::string> json_items(std::string_view json, std::string_view key = {}) {
  std::vector<std::string> found;
  Arena arena;
  char* const compact = arena.allocate(json.size());
  json = {compact, write_minified(compact, arena.copy(json))};
  if (json.size() < 2 || json[0] != (key.empty() ? '[' : '{')) return found;
  for (JsonItems items(Value::of_text(json, Kind::nested), arena); items.next();) {
    if (key.empty() || items.key() == key) found.emplace_back(items.token());
  }
  return found;
}

inline std::string json_member(std::string_view object, std::string_view key) {
  std::vector<std::string> found = json_items(object, key);
  return found.empty() ? "" : std::move(found[0]);
}

// Of a member that is a string.
inline std::string json_text(std::string_view object, std::string_view key) {
  const std::string token = json_member(object, key);
  if (token.size() < 2 || token[0] != '"') return {};
  Arena arena;
  return std::string(unescape_json(arena.copy(std::string_view(token).substr(1, token.size() - 2)), arena));
}

}  // namespace filter::queue
