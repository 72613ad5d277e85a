#include "libfilter/base/unicode.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <new>

#include "libfilter/base/bytes.hpp"

namespace filter {
namespace {

struct Character {
  int32_t code;  // negative for an invalid byte
  size_t size;
};

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

Character rare_character(std::string_view text) {
  int32_t code = -1;
  const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &code);
  return size > 0 ? Character{code, static_cast<size_t>(size)} : Character{-1, 1};
}

// `text` must not be empty. The leads that take any continuation are decoded here, to spare a call.
[[gnu::always_inline]] inline Character first_character(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  if (text.size() < 2 || !is_continuation(text[1])) return {-1, 1};
  if (lead >= 0xC2 && lead <= 0xDF) return {(lead & 0x1F) << 6 | (text[1] & 0x3F), 2};
  if (lead >= 0xE1 && lead <= 0xEC && text.size() > 2 && is_continuation(text[2]))
    return {(lead & 0xF) << 12 | (text[1] & 0x3F) << 6 | (text[2] & 0x3F), 3};
  return rare_character(text);
}

// How many of eight bytes start a character: all but those whose top bits are 10.
size_t starts_among_eight(const char* bytes) {
  constexpr uint64_t each = 0x0101010101010101;
  const auto word = load<uint64_t>(bytes);
  return ((~word >> 7 | word >> 6) & each) * each >> 56;
}

size_t plain_ascii_prefix(std::string_view text) {
  return find_byte(text, [](auto byte) { return (byte < 0x20) | (byte >= 0x7F); });
}

// Terminals give the spacing marks of Indic scripts a column, and utf8proc gives them none.
size_t width_of(Character character) {
  if (character.code < 0) return 1;
  const size_t width = utf8proc_charwidth(character.code);
  return width == 0 && utf8proc_category(character.code) == UTF8PROC_CATEGORY_MC ? 1 : width;
}

template <bool upper>
char* write_in_case(char* to, int32_t code) {
  if (upper && code == U'ß') return copy(to, "SS");
  return encode_character(to, upper ? utf8proc_toupper(code) : utf8proc_tolower(code));
}

struct Spelling {
  std::array<char, 3> bytes;
  uint8_t size;
};

// For the characters of two bytes, which take in the Latin, Greek and Cyrillic alphabets.
template <bool upper>
const std::array<Spelling, 0x800>& case_table() {
  static const auto table = [] {
    std::array<Spelling, 0x800> spellings = {};
    for (int32_t code = 0x80; code < 0x800; ++code) {
      char* const start = spellings[code].bytes.data();
      spellings[code].size = static_cast<uint8_t>(write_in_case<upper>(start, code) - start);
    }
    return spellings;
  }();
  return table;
}

template <bool upper>
std::string_view change_case(std::string_view text, Arena& arena) {
  // No mapping makes a character more than half as long again.
  char* const start = arena.allocate(text.size() + text.size() / 2);
  char* to = start;
  for (size_t at = 0; at < text.size();) {
    if (static_cast<signed char>(text[at]) >= 0) {
      const auto bytes = load<Sixteen>(text.data() + at);
      const size_t ascii = std::min(first_set(bytes >= 0x80), text.size() - at);
      store(to, bytes ^ (std::bit_cast<Sixteen>(bytes - (upper ? 'a' : 'A') < 26) & 0x20));
      to += ascii;
      at += ascii;
      continue;
    }
    const auto [code, size] = first_character({text.begin() + at, text.end()});
    if (size == 2) {
      const Spelling& spelling = case_table<upper>()[code];
      store(to, spelling);
      to += spelling.size;
    } else if (code < 0 || (code >= 0x3000 && code <= 0x9FFF)) {  // kana and ideographs have no case
      store(to, load<uint32_t>(&text[at]));
      to += size;
    } else {
      to = write_in_case<upper>(to, code);
    }
    at += size;
  }
  return {start, static_cast<size_t>(to - start)};
}

std::string normalised(std::string_view text, int options) {
  uint8_t* result = nullptr;
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the enumerators are flags
  const auto flags = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options);
  const auto size = utf8proc_map(reinterpret_cast<const uint8_t*>(text.data()),
                                 static_cast<utf8proc_ssize_t>(text.size()), &result, flags);
  const std::unique_ptr<uint8_t, decltype(&std::free)> owner(result, &std::free);
  if (size == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  return size < 0 ? std::string(text)
                  : std::string(reinterpret_cast<char*>(result), static_cast<size_t>(size));
}

// Ranges in which no character combines with another or has another normal form: Latin, most Greek and
// Cyrillic, general punctuation, kana, CJK ideographs, Hangul syllables and emoji.
bool is_inert(int32_t code) {
  const auto within = [code](int32_t first, int32_t last) { return code >= first && code <= last; };
  return code < 0x300 || within(0x388, 0x482) || within(0x2010, 0x20C0) || within(0x3041, 0x3096) ||
         within(0x30A0, 0x9FFF) || within(0xAC00, 0xD7A3) || within(0x1F300, 0x1FAFF);
}

}  // namespace

size_t count_characters(std::string_view text) {
  size_t count = 0;
  for (; text.size() >= 8; text.remove_prefix(8)) count += starts_among_eight(text.data());
  for (const char byte : text) count += is_continuation(byte) ? 0 : 1;
  return count;
}

std::string_view first_characters(std::string_view text, size_t count) {
  size_t size = 0;
  for (; count >= 8 && size + 8 <= text.size(); size += 8) count -= starts_among_eight(&text[size]);
  for (; size < text.size(); ++size) {
    if (!is_continuation(text[size]) && count-- == 0) break;
  }
  return text.substr(0, size);
}

char* encode_character(char* to, uint32_t code_point) {
  return to + utf8proc_encode_char(static_cast<int32_t>(code_point), reinterpret_cast<uint8_t*>(to));
}

size_t valid_utf8_prefix(std::string_view text) {
  size_t at = 0;
  while ((at += find_byte(text.substr(at), [](auto byte) { return byte >= 0x80; })) < text.size()) {
    const Character character = first_character(text.substr(at));
    if (character.code < 0) break;
    at += character.size;
  }
  return at;
}

std::string_view to_upper_padded(std::string_view text, Arena& arena) {
  return change_case<true>(text, arena);
}
std::string_view to_lower_padded(std::string_view text, Arena& arena) {
  return change_case<false>(text, arena);
}

std::string_view composed(std::string_view text, Arena& arena) {
  // What these bytes start, or go on with, is inert: up to U+02FF, U+03C0 to U+047F, and U+4000 to U+9FFF.
  const auto is_doubtful = [](auto byte) {
    return (byte >= 0xCC) & ((byte < 0xCF) | (byte > 0xD1)) & ((byte < 0xE4) | (byte > 0xE9));
  };
  for (size_t at = 0; (at += find_byte(text.substr(at), is_doubtful)) < text.size();) {
    do {
      const Character character = first_character({text.begin() + at, text.end()});
      if (!is_inert(character.code)) return arena.copy(normalised(text, 0));
      at += character.size;
    } while (at < text.size() && text[at] != ' ');
  }
  return text;
}

std::string folded(std::string_view name) {
  if (!is_ascii(name)) return normalised(name, UTF8PROC_CASEFOLD);
  std::string result(name);
  for (char& c : result) c = is_letter(c) ? static_cast<char>(c | 0x20) : c;
  return result;
}

size_t leading_space(std::string_view text) {
  if (text.empty()) return 0;
  if (is_space(text[0])) return 1;
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead != 0xC2 && (lead < 0xE1 || lead > 0xE3)) return 0;
  const auto [code, size] = first_character(text);
  return code > 0 && utf8proc_category(code) == UTF8PROC_CATEGORY_ZS ? size : 0;
}

std::string_view trim_slowly(std::string_view text) {
  while (const size_t size = leading_space(text)) text.remove_prefix(size);
  while (!text.empty()) {
    size_t last = text.size() - 1;
    while (last > 0 && text.size() - last < 3 && is_continuation(text[last])) --last;
    if (leading_space(text.substr(last)) != text.size() - last) break;
    text = text.substr(0, last);
  }
  return text;
}

size_t display_width(std::string_view text) {
  size_t width = plain_ascii_prefix(text);
  text.remove_prefix(width);
  while (!text.empty()) {
    const Character character = first_character(text);
    width += width_of(character);
    text.remove_prefix(character.size);
  }
  return width;
}

std::string_view first_columns(std::string_view text, size_t width) {
  size_t size = 0;
  while (size < text.size()) {
    const Character character = first_character(text.substr(size));
    if (width_of(character) > width) break;
    width -= width_of(character);
    size += character.size;
  }
  return text.substr(0, size);
}

std::string printable(std::string_view text) {
  std::string result(text.substr(0, plain_ascii_prefix(text)));
  text.remove_prefix(result.size());
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    if (code == '\n' || code == '\r' || code == '\t') {
      result += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else if (code < 0x20 || code == 0x7F) {
      result += fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    } else if ((code >= 0x80 && code < 0xA0) || reorders) {
      result += fmt::format("\\u{:04x}", code);
    } else {
      result += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  const std::string_view shown = first_characters(text, 60);
  return fmt::format("\"{}{}\"", printable(shown), shown.size() < text.size() ? "..." : "");
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
  }
  return parts;
}

}  // namespace filter
