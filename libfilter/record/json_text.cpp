#include "libfilter/record/json_text.hpp"

#include <array>
#include <charconv>

#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

constexpr std::string_view escape_letters = "\"\\/bfnrt";
constexpr std::string_view escaped_bytes = "\"\\/\b\f\n\r\t";

std::string_view inside(std::string_view token) {
  // Even an empty result points into the token, and so has its padding.
  return token.size() < 2 ? token.substr(0, 0) : token.substr(1, token.size() - 2);
}

// Takes \uXXXX off the front of `text`; returns 0xFFFFFFFF if that is not there.
uint32_t take_code_unit(std::string_view& text) {
  uint32_t unit = UINT32_MAX;
  if (text.size() < 6 || !text.starts_with("\\u")) return unit;
  std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  text.remove_prefix(6);
  return unit;
}

uint32_t take_code_point(std::string_view& text) {
  const uint32_t first = take_code_unit(text);
  if (first < 0xD800 || (first > 0xDFFF && first <= 0xFFFF)) return first;
  std::string_view after = text;
  const uint32_t second = take_code_unit(after);
  // Half a surrogate pair is valid JSON, but no character.
  if (first > 0xDBFF || second < 0xDC00 || second > 0xDFFF) return 0xFFFD;
  text = after;
  return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
}

// Of the list or object that `json` starts with. It goes sixteen bytes at a time, and stops only at brackets.
size_t bracketed_size(std::string_view json) {
  size_t depth = 0;
  uint32_t escaped = 0;
  uint32_t in_string = 0;
  for (size_t at = 0; at < json.size(); at += 16, escaped >>= 16) {
    Sixteen bytes = {};
    if (at + 16 <= json.size()) {
      bytes = load<Sixteen>(&json[at]);
    } else {
      std::memcpy(&bytes, &json[at], json.size() - at);
    }
    for (uint32_t rest = lane_bits(bytes == '\\') & ~escaped; rest != 0; rest &= (rest - 1) & ~escaped)
      escaped |= 2U << std::countr_zero(rest);
    // A byte is in a string if the quotes up to it are odd in number.
    uint32_t strings = (lane_bits(bytes == '"') & ~escaped) ^ in_string;
    for (const int shift : {1, 2, 4, 8}) strings ^= strings << shift;
    in_string = strings >> 15 & 1;
    // Square brackets differ from braces in this one bit.
    const Sixteen braces = bytes | 0x20;
    for (uint32_t rest = lane_bits((braces == '{') | (braces == '}')) & ~strings; rest != 0;
         rest &= rest - 1) {
      const size_t position = at + std::countr_zero(rest);
      depth += (json[position] | 0x20) == '{' ? 1 : -1;
      if (depth == 0) return position + 1;
    }
  }
  return json.size();
}

// Of the object that `json` starts with, or else more than all of it. Of repeated keys, the last counts.
size_t follow_path(std::string_view json, std::span<const std::string> keys,
                   std::optional<std::string_view>& found) {
  size_t at = 0;
  while (at + 1 < json.size() && json[at] != '}' && json[at + 1] == '"') {
    const std::string_view key = inside(json.substr(at + 1, json_string_size(json.substr(at + 1))));
    at += key.size() + 4;
    if (at >= json.size() || find_byte(key, [](auto byte) { return byte == '\\'; }) < key.size())
      return json.size() + 1;
    const std::string_view rest = json.substr(at);
    const bool is_wanted = key == keys[0];
    if (is_wanted) found.reset();
    if (is_wanted && keys.size() > 1 && rest[0] == '{') {
      at += follow_path(rest, keys.subspan(1), found);
      continue;
    }
    const size_t size = rest[0] == '"' ? json_string_size(rest)
                        : (rest[0] | 0x20) == '{'
                            ? bracketed_size(rest)
                            : find_byte(rest, [](auto byte) { return (byte == ',') | (byte == '}'); });
    if (is_wanted && keys.size() == 1) found = rest.substr(0, size);
    at += size;
  }
  return at + (at == 0 ? 2 : 1);
}

}  // namespace

std::optional<std::string_view> find_json_path(std::string_view object, std::span<const std::string> keys) {
  std::optional<std::string_view> found;
  return object.starts_with('{') && follow_path(object, keys, found) == object.size() ? found : std::nullopt;
}

size_t json_string_size(std::string_view json) {
  for (size_t at = 1; at < json.size(); at += 2) {
    at += find_byte(json.substr(at), [](auto byte) { return (byte == '"') | (byte == '\\'); });
    if (at < json.size() && json[at] == '"') return at + 1;
  }
  return json.size();
}

size_t json_item_size(std::string_view json) {
  size_t at = 0;
  while (at < json.size() && json[at] != ',') {
    const char c = json[at];
    at += c == '"'               ? json_string_size(json.substr(at))
          : c == '[' || c == '{' ? bracketed_size(json.substr(at))
                                 : 1;
  }
  return at;
}

char* write_json_string(char* to, std::string_view text) {
  *to++ = '"';
  while (true) {
    const size_t plain = find_byte(text, needs_json_escape);
    to = copy(to, text.substr(0, plain));
    if (plain == text.size()) break;
    const char byte = text[plain];
    text.remove_prefix(plain + 1);
    *to++ = '\\';
    if (const size_t letter = escaped_bytes.find(byte); letter != std::string_view::npos) {
      *to++ = escape_letters[letter];
    } else {
      to = copy(to, byte < 0x10 ? "u000" : "u001");
      *to++ = "0123456789abcdef"[byte & 0xF];
    }
  }
  *to++ = '"';
  return to;
}

void append_json_string(std::string& out, std::string_view text) {
  if (find_byte(text, needs_json_escape) == text.size()) {
    ((out += '"') += text) += '"';
    return;
  }
  const size_t start = out.size();
  out.resize(start + longest_json_string(text));
  out.resize(static_cast<size_t>(write_json_string(&out[start], text) - out.data()));
}

void append_json(std::string& out, Value value, Arena& arena) {
  value = as_typed(value, arena);
  if (value.is(Kind::null)) {
    out += "null";
  } else if (value.is(Kind::text) || value.is_moment()) {
    append_json_string(out, text_of(value, arena));
  } else {
    out += text_of(value, arena);
  }
}

std::string_view unescape_json(std::string_view inside, Arena& arena) {
  const auto is_backslash = [](auto byte) { return byte == '\\'; };
  size_t plain = find_byte(inside, is_backslash);
  if (plain == inside.size()) return inside;
  char* const start = arena.allocate(inside.size());
  char* to = start;
  while (plain + 1 < inside.size()) {
    to = copy(to, inside.substr(0, plain));
    inside.remove_prefix(plain);
    if (inside[1] == 'u' && inside.size() >= 6) {
      to = encode_character(to, take_code_point(inside));
    } else {
      const size_t letter = escape_letters.find(inside[1]);
      *to++ = letter == std::string_view::npos ? inside[1] : escaped_bytes[letter];
      inside.remove_prefix(2);
    }
    plain = find_byte(inside, is_backslash);
  }
  return {start, static_cast<size_t>(copy(to, inside) - start)};
}

char* write_minified(char* to, std::string_view json) {
  for (size_t at = 0; at < json.size();) {
    if (json[at] == '"') {
      const size_t size = json_string_size(json.substr(at));
      to = copy(to, json.substr(at, size));
      at += size;
    } else if (const char c = json[at++]; !is_space(c)) {
      *to++ = c;
    }
  }
  return to;
}

Value value_of_json(std::string_view token, Style style, Arena& arena) {
  switch (token.empty() ? 'n' : token[0]) {
    case 'n': return Value::null();
    case 't': return Value::of_boolean(true);
    case 'f': return Value::of_boolean(false);
    case '"': return Value::of_cell(unescape_json(inside(token), arena), style);
    case '[':
    case '{':
      if (find_byte(token, [](auto byte) { return byte <= ' '; }) < token.size()) {
        char* const start = arena.allocate(token.size());
        token = {start, static_cast<size_t>(write_minified(start, token) - start)};
      }
      return Value::of_text(token, Kind::nested);
    default: return Value::of_text(token, Kind::spelled);
  }
}

JsonItems::JsonItems(Value nested, Arena& arena)
    : rest_(inside(nested.chars())), object_(nested.chars().starts_with('{')), arena_(arena) {}

bool JsonItems::next() {
  if (rest_.empty()) return false;
  const auto take = [this](size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(std::min(size + 1, rest_.size()));
    return taken;
  };
  if (object_) key_ = inside(take(json_string_size(rest_)));
  token_ = take(json_item_size(rest_));
  return true;
}

void JsonBuilder::add(Value value) {
  if (text_.size() > 1) text_ += ',';
  append_json(text_, value, arena_);
}

void JsonBuilder::add(std::string_view key, Value value) {
  if (text_.size() == 1) text_.reserve(128);
  if (text_.size() > 1) text_ += ',';
  append_json_string(text_, key);
  text_ += ':';
  append_json(text_, value, arena_);
}

Value JsonBuilder::finish() {
  text_ += text_[0] == '{' ? '}' : ']';
  return Value::of_text(arena_.copy(text_), Kind::nested);
}

}  // namespace filter
