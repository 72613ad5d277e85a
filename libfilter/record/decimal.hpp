#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "libfilter/base/bytes.hpp"

namespace filter {

__extension__ using Int128 = __int128;

// units / 10^scale, exactly. The scale is part of the value's spelling: 0.30 is {30, 2}.
// Copying one that has just been made stalls the processor, so the busiest functions do not take it by value.
struct Decimal {
  static constexpr int most_digits = 38;
  // With a sign, a leading zero, the point, and room for writing in whole words.
  static constexpr size_t longest_text = 64;

  Int128 units = 0;
  int scale = 0;  // 0 to most_digits
};

inline constexpr auto powers_of_ten = [] {
  std::array<Int128, Decimal::most_digits + 1> powers = {1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

// 0 has none.
inline int count_digits(uint64_t number) {
  // 1233 / 4096 is just over the logarithm of 2, so this guess is right or one short.
  const int guess = static_cast<int>(std::bit_width(number)) * 1233 >> 12;
  return guess + (number >= static_cast<uint64_t>(powers_of_ten[guess]) ? 1 : 0);
}

// Each returns nothing where the result would need more than 38 digits.
std::optional<Decimal> add(const Decimal& a, const Decimal& b);
std::optional<Decimal> multiply(const Decimal& a, const Decimal& b);
// a * 10^exponent
std::optional<Decimal> shift(Decimal a, int exponent);

struct Division {
  Decimal quotient;   // rounded down to an integer
  Decimal remainder;  // has the sign of the divisor
};
// `b` must not be zero.
std::optional<Division> divide_whole(Decimal a, Decimal b);

// `b` must not be zero. Divides the units, so that 0.3 / 0.1 is 3.
double divide(const Decimal& a, const Decimal& b);

enum class Rounding : uint8_t { half_away, down, up, toward_zero };
// `unit` is a power of ten, from 10 up.
template <typename Integer>
Integer rounded_quotient(Integer units, Integer unit, Rounding how) {
  const Integer rest = units % unit;
  const bool away = how == Rounding::half_away && (rest < 0 ? -rest : rest) >= unit / 2;
  return units / unit + (rest > 0 && (away || how == Rounding::up) ? 1 : 0) -
         (rest < 0 && (away || how == Rounding::down) ? 1 : 0);
}

// To at most `places` decimals; negative places round to tens, hundreds and so on.
std::optional<Decimal> round(Decimal a, int places, Rounding how);

// With no trailing zeros among the decimals.
Decimal reduced(Decimal a);

// Negative, zero or positive.
int compare(Decimal a, Decimal b);

// The nearest double.
double to_double_slowly(Int128 units, int scale);
inline double to_double(Decimal a) {
  // Both are exact as doubles, so the one division rounds correctly.
  if (a.units >> 53 != a.units >> 127 || a.scale > 18) return to_double_slowly(a.units, a.scale);
  return static_cast<double>(static_cast<int64_t>(a.units)) /
         static_cast<double>(static_cast<int64_t>(powers_of_ten[a.scale]));
}

// Needs room for Decimal::longest_text bytes. Returns the end.
char* write_long_decimal(char* to, Int128 units, int scale);
inline char* write_decimal(char* to, Decimal a) { return write_long_decimal(to, a.units, a.scale); }

// The digits of a number below 10^8, one in each byte, the first in the lowest. The number is halved three
// times, into lanes of 32, 16 and 8 bits; a multiplication and a shift divide all the lanes at once.
inline uint64_t eight_digits(uint64_t number) {
  const uint64_t fours = number / 10000 | number % 10000 << 32;
  const uint64_t hundreds = (fours * 10486 >> 20) & 0x7F'0000007F;
  const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  const uint64_t tens = (twos * 103 >> 10) & 0xF'000F'000F'000F;
  return tens | (twos - tens * 10) << 8;
}

// For units that fit 64 bits, and much quicker for up to eight digits.
inline char* write_decimal(char* to, int64_t units, int scale) {
  constexpr int64_t limit = 100'000'000;
  if (units <= -limit || units >= limit || scale > 7) return write_long_decimal(to, units, scale);
  *to = '-';
  to += units < 0 ? 1 : 0;
  const uint64_t digits = eight_digits(static_cast<uint64_t>(units < 0 ? -units : units));
  const int zeros = __builtin_ctzll(digits | uint64_t{1} << (56 - 8 * scale)) / 8;
  const uint64_t text = digits + 0x3030303030303030;
  store(to, text >> (8 * zeros));
  to += 8 - zeros - scale;
  if (scale == 0) return to;
  store(store(to, '.'), text >> (64 - 8 * scale));
  return to + 1 + scale;
}

}  // namespace filter
