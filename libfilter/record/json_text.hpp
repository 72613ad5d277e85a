#pragma once

// Lists and objects are held as JSON text. These functions expect valid JSON, which jsonsrc has checked;
// on anything else they are safe, but their result means nothing.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "libfilter/record/value.hpp"

namespace filter {

inline constexpr auto needs_json_escape = [](auto byte) {
  return (byte < 0x20) | (byte == '"') | (byte == '\\');
};

inline size_t longest_json_string(std::string_view text) { return text.size() * 6 + 2; }

// Of the string that `json` starts with, including both quotes; json.size() if it is not closed.
size_t json_string_size(std::string_view json);

// Up to the first comma outside strings and brackets, or the end.
size_t json_item_size(std::string_view json);

// With the quotes. Returns the end.
char* write_json_string(char* to, std::string_view text);

void append_json_string(std::string& out, std::string_view text);
void append_json(std::string& out, Value value, Arena& arena);

// The text between a string's quotes, with its escapes undone.
std::string_view unescape_json(std::string_view inside, Arena& arena);

// Drops white space outside strings. Needs room for json.size() bytes. Returns the end.
char* write_minified(char* to, std::string_view json);

// One JSON value without white space around it. Strings get `style`. An empty token is null.
Value value_of_json(std::string_view token, Style style, Arena& arena);

// The value at a path of keys in an object without white space, found in one pass. Nothing unless each key is
// there, in just that spelling, and all but the last lead to objects.
std::optional<std::string_view> find_json_path(std::string_view object, std::span<const std::string> keys);

// Steps through a value of kind nested.
class JsonItems {
 public:
  JsonItems(Value nested, Arena& arena);

  bool is_object() const { return object_; }
  bool next();

  std::string_view key() const { return unescape_json(key_, arena_); }
  std::string_view token() const { return token_; }
  Value value() const { return value_of_json(token_, {Content::string}, arena_); }

 private:
  std::string_view rest_;
  std::string_view key_;
  std::string_view token_;
  bool object_;
  Arena& arena_;
};

// Builds a value of kind nested.
class JsonBuilder {
 public:
  JsonBuilder(bool object, Arena& arena) : text_(object ? "{" : "["), arena_(arena) {}

  void add(Value value);
  void add(std::string_view key, Value value);
  Value finish();

 private:
  std::string text_;
  Arena& arena_;
};

}  // namespace filter
