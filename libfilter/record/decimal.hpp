#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace filter {

__extension__ using Int128 = __int128;

// units / 10^scale, exactly. The scale is part of the value's spelling: 0.30 is {30, 2}.
struct Decimal {
  static constexpr int most_digits = 38;
  // With a sign, a leading zero and the point.
  static constexpr size_t longest_text = most_digits + 3;

  Int128 units = 0;
  int scale = 0;  // 0 to most_digits
};

inline constexpr auto powers_of_ten = [] {
  std::array<Int128, Decimal::most_digits + 1> powers = {1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

// Each returns nothing where the result would need more than 38 digits.
std::optional<Decimal> add(Decimal a, Decimal b);
std::optional<Decimal> multiply(Decimal a, Decimal b);
// a * 10^exponent
std::optional<Decimal> shift(Decimal a, int exponent);

struct Division {
  Decimal quotient;   // rounded down to an integer
  Decimal remainder;  // has the sign of the divisor
};
// `b` must not be zero.
std::optional<Division> divide_whole(Decimal a, Decimal b);

// `b` must not be zero. Divides the units, so that 0.3 / 0.1 is 3.
double divide(Decimal a, Decimal b);

enum class Rounding : uint8_t { half_away, down, up, toward_zero };
// To at most `places` decimals; negative places round to tens, hundreds and so on.
std::optional<Decimal> round(Decimal a, int places, Rounding how);

// With no trailing zeros among the decimals.
Decimal reduced(Decimal a);

// Negative, zero or positive.
int compare(Decimal a, Decimal b);

// The nearest double.
double to_double(Decimal a);

// Needs room for Decimal::longest_text bytes. Returns the end.
char* write_decimal(char* to, Decimal a);

}  // namespace filter
