#include "libfilter/base/hex.hpp"

#include <charconv>
#include <cstdint>

namespace filter {

std::string to_hex(std::string_view bytes) {
  std::string digits(2 * bytes.size(), '0');
  write_hex(digits.data(), bytes);
  return digits;
}

char* write_hex(char* to, std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  for (const char byte : bytes) {
    *to++ = digits[byte >> 4 & 15];
    *to++ = digits[byte & 15];
  }
  return to;
}

std::optional<std::string> from_hex(std::string_view digits) {
  if (digits.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (const char* pair = digits.begin(); pair != digits.end(); pair += 2) {
    uint8_t byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace filter
