#include "libfilter/record/decimal.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>

namespace filter {
namespace {

__extension__ using Wide = unsigned __int128;

Int128 magnitude(Int128 value) { return value < 0 ? -value : value; }

std::optional<Decimal> checked(Int128 units, int scale) {
  constexpr Int128 limit = powers_of_ten[Decimal::most_digits];
  if (units >= limit || units <= -limit || scale > Decimal::most_digits) return std::nullopt;
  return Decimal{units, scale};
}

struct Aligned {
  Int128 a;
  Int128 b;
  int scale;
  bool fits;
};

// Both at the larger scale.
[[gnu::always_inline]] inline Aligned align(const Decimal& a, const Decimal& b) {
  Aligned both = {a.units, b.units, std::max(a.scale, b.scale), true};
  if (a.scale < b.scale)
    both.fits = !__builtin_mul_overflow(a.units, powers_of_ten[b.scale - a.scale], &both.a);
  if (b.scale < a.scale)
    both.fits = !__builtin_mul_overflow(b.units, powers_of_ten[a.scale - b.scale], &both.b);
  return both;
}

bool is_exact_double(Int128 units) { return magnitude(units) <= Int128{1} << 53; }

// From 64 bits this is one instruction; from 128 it is a library call.
double small_to_double(Int128 units) { return static_cast<double>(static_cast<int64_t>(units)); }

// The quotient is taken to 62 bits or more, and the last is set if any remain, so it rounds as the exact one.
double nearest_quotient(uint64_t dividend, uint64_t divisor) {
  const int shift =
      62 + static_cast<int>(std::bit_width(divisor)) - static_cast<int>(std::bit_width(dividend));
  const Wide scaled = Wide{dividend} << shift;
  const auto quotient = static_cast<int64_t>(scaled / divisor);
  const auto power = std::bit_cast<double>(static_cast<uint64_t>(1023 - shift) << 52);
  return static_cast<double>(quotient | (Wide{divisor} * quotient != scaled ? 1 : 0)) * power;
}

// Division of 128 bits is a library call, and most numbers have 64.
Int128 quotient_of(Int128 a, Int128 b) {
  const bool narrow = a == static_cast<int64_t>(a) && b > 0 && b <= INT64_MAX;
  return narrow ? static_cast<int64_t>(a) / static_cast<int64_t>(b) : a / b;
}

constexpr uint64_t ten_to_16 = 10'000'000'000'000'000;

// As eight_digits(), and as text.
inline Wide sixteen_digits(uint64_t number) {
  using Halves = uint64_t __attribute__((vector_size(16)));
  using Quarters = uint32_t __attribute__((vector_size(16)));
  using Pairs = uint16_t __attribute__((vector_size(16)));
  const auto in_fours = [](uint32_t eight) { return eight / 10000 | uint64_t{eight % 10000} << 32; };
  const auto fours =
      std::bit_cast<Pairs>(Halves{in_fours(number / 100'000'000), in_fours(number % 100'000'000)});
  const Pairs twos = fours / 100 | std::bit_cast<Pairs>(std::bit_cast<Quarters>(fours % 100) << 16);
  return std::bit_cast<Wide>((twos / 10 | twos % 10 << 8) + 0x3030);
}

// Exactly `count` digits, up to 17, of which fewer are behind the point. Nothing here reads back what it has
// stored, which would stall.
inline char* write_digits(char* to, uint64_t number, int count, int scale) {
  number *= static_cast<uint64_t>(powers_of_ten[17 - count]);
  const Wide rest = sixteen_digits(number % ten_to_16);
  store(store(to, static_cast<char>('0' + number / ten_to_16)), rest);
  if (scale == 0) return to + count;
  store(store(to + count - scale, '.'), rest >> 8 * (count - scale - 1));
  return to + count + 1;
}

char* write_magnitude(char* to, Wide units, int scale) {
  if (units < 10 * ten_to_16 && scale < 17) {
    const auto narrow = static_cast<uint64_t>(units);
    return write_digits(to, narrow, std::max(count_digits(narrow), scale + 1), scale);
  }
  // The last sixteen digits are taken off, and may have the point among them.
  const Wide high = units <= UINT64_MAX ? static_cast<uint64_t>(units) / ten_to_16 : units / ten_to_16;
  to = write_magnitude(to, high, std::max(scale - 16, 0));
  if (scale == 16) *to++ = '.';
  return write_digits(to, static_cast<uint64_t>(units - high * ten_to_16), 16, scale < 16 ? scale : 0);
}

}  // namespace

std::optional<Decimal> add(const Decimal& a, const Decimal& b) {
  const Aligned both = align(a, b);
  Int128 sum = 0;
  if (!both.fits || __builtin_add_overflow(both.a, both.b, &sum)) return std::nullopt;
  return checked(sum, both.scale);
}

std::optional<Decimal> multiply(const Decimal& a, const Decimal& b) {
  Int128 product = 0;
  if (__builtin_mul_overflow(a.units, b.units, &product)) return std::nullopt;
  return checked(product, a.scale + b.scale);
}

std::optional<Decimal> shift(Decimal a, int exponent) {
  if (exponent <= a.scale) return checked(a.units, a.scale - exponent);
  if (exponent - a.scale > Decimal::most_digits) return std::nullopt;
  return multiply({a.units, 0}, {powers_of_ten[exponent - a.scale], 0});
}

std::optional<Division> divide_whole(Decimal a, Decimal b) {
  const auto [dividend, divisor, scale, fits] = align(a, b);
  if (!fits) return std::nullopt;
  Int128 quotient = quotient_of(dividend, divisor);
  Int128 remainder = dividend - quotient * divisor;
  if (remainder != 0 && (remainder < 0) != (divisor < 0)) {
    --quotient;
    remainder += divisor;
  }
  if (!checked(quotient, 0) || !checked(remainder, scale)) return std::nullopt;
  return Division{{quotient, 0}, {remainder, scale}};
}

double divide(const Decimal& a, const Decimal& b) {
  const Aligned both = align(a, b);
  if (!both.fits) return to_double(a) / to_double(b);
  if (is_exact_double(both.a) && is_exact_double(both.b))
    return small_to_double(both.a) / small_to_double(both.b);
  const auto extended = [](Int128 units) {
    return units == static_cast<int64_t>(units) ? static_cast<long double>(static_cast<int64_t>(units))
                                                : static_cast<long double>(units);
  };
  return static_cast<double>(extended(both.a) / extended(both.b));
}

std::optional<Decimal> round(Decimal a, int places, Rounding how) {
  if (places >= a.scale) return a;
  const int dropped = a.scale - places;
  // Beyond all its digits, only the sign counts.
  const Int128 kept = dropped <= Decimal::most_digits ? rounded_quotient(a.units, powers_of_ten[dropped], how)
                                                      : rounded_quotient<Int128>(compare(a, {}), 10, how);
  if (places >= 0 || kept == 0) return Decimal{kept, std::max(places, 0)};
  return shift({kept, 0}, -places);
}

Decimal reduced(Decimal a) {
  while (a.scale > 0 && a.units % 10 == 0) a = {a.units / 10, a.scale - 1};
  return a;
}

int compare(Decimal a, Decimal b) {
  const Aligned both = align(a, b);
  // The one that overflows when scaled up is the further from zero.
  if (!both.fits) return (a.scale < b.scale ? a.units > 0 : b.units < 0) ? 1 : -1;
  return static_cast<int>(both.a > both.b) - static_cast<int>(both.a < both.b);
}

double to_double_slowly(Int128 units, int scale) {
  if (magnitude(units) <= INT64_MAX && scale <= 18) {
    const double size = nearest_quotient(static_cast<uint64_t>(magnitude(units)),
                                         static_cast<uint64_t>(powers_of_ten[scale]));
    return units < 0 ? -size : size;
  }
  std::array<char, Decimal::longest_text> text;
  double result = 0;
  fast_float::from_chars(text.data(), write_long_decimal(text.data(), units, scale), result);
  return result;
}

char* write_long_decimal(char* to, Int128 units, int scale) {
  *to = '-';
  return write_magnitude(to + (units < 0 ? 1 : 0), static_cast<Wide>(magnitude(units)), scale);
}

}  // namespace filter
