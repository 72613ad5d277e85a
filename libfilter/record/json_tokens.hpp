#pragma once

#include <cstdint>
#include <string_view>

#include "libfilter/record/numbers.hpp"

namespace filter {

// A walk along the tokens of one text, which checks their grammar. Escapes are the caller's to check.
struct JsonTokens {
  const char* text = nullptr;
  const uint32_t* at = nullptr;
  const uint32_t* end = nullptr;  // the entry there is the size of the text
  const char* problem = nullptr;  // set by whatever returned false

  char peek() const { return at < end ? text[*at] : '\0'; }

  // Where the token before the present one ends.
  uint32_t previous_end() const {
    uint32_t position = *at;
    while (static_cast<unsigned char>(text[position - 1]) <= ' ' && is_space(text[position - 1])) --position;
    return position;
  }

  bool expect(char token, const char* otherwise) {
    if (peek() != token) return refuse(otherwise);
    ++at;
    return true;
  }

  [[gnu::always_inline]] bool skip_value(size_t depth = 0) {
    const char first = peek();
    if (first == '{' || first == '[') {
      // On a copy, so that this one's address is never taken and it can stay in registers.
      JsonTokens inner = *this;
      const bool good = inner.skip_nested(depth + 1);
      at = inner.at;
      problem = inner.problem;
      return good;
    }
    if (at == end) return refuse("a value is missing");
    const uint32_t begin = *at++;
    if (first == '"' || is_json_atom({text + begin, text + previous_end()})) return true;
    --at;
    return refuse("this is no JSON value");
  }

  // Calls member(key, begin, end) for each of an object's; the key still has its escapes. Before each,
  // shortcut(text, at, end) may take some members itself, each with its comma or the closing brace, and
  // returns the token after them.
  template <typename Member, typename Shortcut>
  [[gnu::always_inline]] bool read_object(size_t depth, Member member, Shortcut shortcut) {
    ++at;
    if (peek() == '}') return expect('}', "");
    do {
      at = shortcut(text, at, end);
      if (text[at[-1]] == '}') return true;
      if (!expect('"', "a key in double quotes is missing")) return false;
      const std::string_view key(text + at[-1] + 1, text + previous_end() - 1);
      if (!expect(':', "a colon is missing")) return false;
      const uint32_t begin = *at;
      if (!skip_value(depth)) return false;
      member(key, begin, previous_end());
    } while (peek() == ',' && expect(',', ""));
    return expect('}', "a comma or a closing brace is missing");
  }

  bool refuse(const char* why) {
    problem = why;
    return false;
  }
  bool skip_nested(size_t depth);

  static bool is_json_atom(std::string_view token) {
    if (token[0] > '9') return token == "true" || token == "false" || token == "null";
    return json_number_size(token) == token.size();
  }
};

// `rest` begins just after a backslash.
bool is_json_escape(std::string_view rest);

// Whether `text` is exactly one JSON value.
bool is_json(std::string_view text);

}  // namespace filter
