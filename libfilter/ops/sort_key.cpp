#include "libfilter/ops/sort_key.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

// The top four bits of a key.
enum Lead : uint8_t {
  low_number = 0x10,
  zero = 0x20,
  high_number = 0x30,
  moment = 0x40,
  text = 0x50,
  null = 0x60
};

// The magnitude 0.DIGITS * 10^exponent, where the digits are 19 in `first`, the first not zero, and 19 more.
struct Scientific {
  int exponent;
  uint64_t first;
  uint64_t more;
};

[[gnu::always_inline]] inline Scientific scientific(Int128 magnitude, int scale) {
  const int digits =
      magnitude <= INT64_MAX
          ? count_digits(static_cast<uint64_t>(magnitude))
          : static_cast<int>(std::ranges::upper_bound(powers_of_ten, magnitude) - powers_of_ten.begin());
  if (digits <= 19)
    return {digits - scale,
            static_cast<uint64_t>(magnitude) * static_cast<uint64_t>(powers_of_ten[19 - digits]), 0};
  const Int128 all = magnitude * powers_of_ten[38 - digits];
  return {digits - scale, static_cast<uint64_t>(all / powers_of_ten[19]),
          static_cast<uint64_t>(all % powers_of_ten[19])};
}

// By the digits that it is printed with.
Scientific scientific(double magnitude) {
  std::array<char, 32> spelling;
  const char* const end =
      std::to_chars(spelling.begin(), spelling.end(), magnitude, std::chars_format::scientific).ptr;
  const char* at = spelling.data();
  int64_t units = 0;
  for (; *at != 'e'; ++at) units = *at == '.' ? units : units * 10 + (*at - '0');
  Scientific result = scientific(units, 0);
  std::from_chars(at + (at[1] == '+' ? 2 : 1), end, result.exponent);
  ++result.exponent;
  return result;
}

char* write_number(char* to, Value number, bool descending) {
  const Int128 units = number.is_exact()
                           ? number.decimal().units
                           : static_cast<int>(number.real() > 0) - static_cast<int>(number.real() < 0);
  if (units == 0) return store(to, zero);
  const auto [exponent, first, more] = number.is_exact()
                                           ? scientific(units < 0 ? -units : units, number.scale())
                                           : scientific(std::abs(number.real()));
  // Among those that come before zero, the larger magnitude comes first.
  const bool low = (units < 0) != descending;
  const uint64_t flip = low ? ~uint64_t{0} : 0;
  to = store(to, __builtin_bswap16(static_cast<uint16_t>((low ? low_number : high_number) << 8 |
                                                         (((exponent + 2048) ^ flip) & 0xFFF))));
  to = store(write_serial(to, first ^ flip), static_cast<uint8_t>((more != 0 ? 1 : 0) ^ flip));
  return more != 0 ? write_serial(to, more ^ flip) : to;
}

}  // namespace

Value for_sorting(Value found, Arena& arena) {
  if (found.is(Kind::null) || found.is_number() || found.is_moment()) return found;
  return Value::of_text(composed(text_of(found, arena), arena));
}

char* write_sort_key_padded(char* to, Value value, bool descending) {
  if (value.is_number()) return write_number(to, value, descending);
  if (value.is(Kind::null)) return store(to, null);
  const uint64_t flip = descending ? ~uint64_t{0} : 0;
  if (value.is_moment()) {
    // Forty bits hold the seconds of ten thousand years, and a date has no more to it.
    const Time time = value.time();
    const auto seconds = static_cast<uint64_t>(time.seconds + (int64_t{1} << 38));
    to = write_serial(store(to, moment), (seconds << 24 | (time.nanoseconds != 0 ? 1 << 16 : 0)) ^ flip) - 2;
    return time.nanoseconds != 0
               ? store(to, __builtin_bswap32(static_cast<uint32_t>(time.nanoseconds ^ flip)))
               : to;
  }
  // UTF-8 has no byte 255, so adding one to each frees 0 to mark the end.
  const std::string_view chars = value.chars();
  to = store(to, text);
  for (size_t done = 0; done < chars.size(); done += 16)
    store(to + done, (load<Sixteen>(&chars[done]) + 1) ^ static_cast<uint8_t>(flip));
  return store(to + chars.size(), static_cast<uint8_t>(flip));
}

}  // namespace filter
