#include "libfilter/record/decimal.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cstring>

namespace filter {
namespace {

Int128 magnitude(Int128 value) { return value < 0 ? -value : value; }

std::optional<Decimal> checked(Int128 units, int scale) {
  constexpr Int128 limit = powers_of_ten[Decimal::most_digits];
  if (units >= limit || units <= -limit || scale > Decimal::most_digits) return std::nullopt;
  return Decimal{units, scale};
}

// Brings both to the larger scale. Returns false if that overflows.
bool align(Decimal& a, Decimal& b) {
  if (a.scale == b.scale) return true;
  Decimal& coarser = a.scale < b.scale ? a : b;
  const int scale = std::max(a.scale, b.scale);
  Int128 units = 0;
  if (__builtin_mul_overflow(coarser.units, powers_of_ten[scale - coarser.scale], &units)) return false;
  coarser = {units, scale};
  return true;
}

bool is_exact_double(Int128 units) { return magnitude(units) <= Int128{1} << 53; }

// From 64 bits this is one instruction; from 128 it is a library call.
double small_to_double(Int128 units) { return static_cast<double>(static_cast<int64_t>(units)); }

// The quotient is taken to 62 bits or more, and the last is set if any remain, so it rounds as the exact one.
double nearest_quotient(uint64_t dividend, uint64_t divisor) {
  __extension__ using Wide = unsigned __int128;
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

}  // namespace

std::optional<Decimal> add(Decimal a, Decimal b) {
  Int128 sum = 0;
  if (!align(a, b) || __builtin_add_overflow(a.units, b.units, &sum)) return std::nullopt;
  return checked(sum, a.scale);
}

std::optional<Decimal> multiply(Decimal a, Decimal b) {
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
  if (!align(a, b)) return std::nullopt;
  Int128 quotient = quotient_of(a.units, b.units);
  Int128 remainder = a.units - quotient * b.units;
  if (remainder != 0 && (remainder < 0) != (b.units < 0)) {
    --quotient;
    remainder += b.units;
  }
  if (!checked(quotient, 0) || !checked(remainder, a.scale)) return std::nullopt;
  return Division{{quotient, 0}, {remainder, a.scale}};
}

double divide(Decimal a, Decimal b) {
  if (!align(a, b)) return to_double(a) / to_double(b);
  if (is_exact_double(a.units) && is_exact_double(b.units))
    return small_to_double(a.units) / small_to_double(b.units);
  return static_cast<double>(static_cast<long double>(a.units) / static_cast<long double>(b.units));
}

std::optional<Decimal> round(Decimal a, int places, Rounding how) {
  if (places >= a.scale) return a;
  const int dropped = a.scale - places;
  Int128 kept = 0;
  Int128 rest = a.units;
  bool half = false;
  if (dropped <= Decimal::most_digits) {
    const Int128 unit = powers_of_ten[dropped];
    kept = quotient_of(a.units, unit);
    rest = a.units - kept * unit;
    half = magnitude(rest) >= unit / 2;
  }
  if (rest > 0 && (how == Rounding::up || (how == Rounding::half_away && half))) ++kept;
  if (rest < 0 && (how == Rounding::down || (how == Rounding::half_away && half))) --kept;
  if (places >= 0 || kept == 0) return Decimal{kept, std::max(places, 0)};
  return shift({kept, 0}, -places);
}

Decimal reduced(Decimal a) {
  while (a.scale > 0 && a.units % 10 == 0) a = {a.units / 10, a.scale - 1};
  return a;
}

int compare(Decimal a, Decimal b) {
  // The one that overflows when scaled up is the further from zero.
  if (!align(a, b)) return (a.scale < b.scale ? a.units > 0 : b.units < 0) ? 1 : -1;
  return static_cast<int>(a.units > b.units) - static_cast<int>(a.units < b.units);
}

double to_double_slowly(Decimal a) {
  if (magnitude(a.units) <= INT64_MAX && a.scale <= 18) {
    const double size = nearest_quotient(static_cast<uint64_t>(magnitude(a.units)),
                                         static_cast<uint64_t>(powers_of_ten[a.scale]));
    return a.units < 0 ? -size : size;
  }
  std::array<char, Decimal::longest_text> text;
  double result = 0;
  fast_float::from_chars(text.data(), write_decimal(text.data(), a), result);
  return result;
}

char* write_decimal(char* to, Decimal a) {
  if (a.units < 0) *to++ = '-';
  // Forty digits, with zeros in front, made sixteen at a time from the end.
  constexpr uint64_t zeros = 0x3030303030303030;
  constexpr uint64_t ten_to_8 = 100'000'000;
  constexpr uint64_t ten_to_16 = ten_to_8 * ten_to_8;
  std::array<uint64_t, 9> words = {zeros, zeros, zeros, zeros, zeros};
  const auto put = [&](size_t word, uint64_t sixteen) {
    words[word] += eight_digits(sixteen / ten_to_8);
    words[word + 1] += eight_digits(sixteen % ten_to_8);
  };
  __extension__ const auto all = static_cast<unsigned __int128>(magnitude(a.units));
  const auto high = all <= UINT64_MAX ? static_cast<uint64_t>(all) / ten_to_16 : all / ten_to_16;
  const auto top = static_cast<uint64_t>(high < ten_to_16 ? 0 : high / ten_to_16);
  put(3, static_cast<uint64_t>(all - high * ten_to_16));
  if (high > 0) put(1, static_cast<uint64_t>(high) - top * ten_to_16);
  if (top > 0) words[0] += eight_digits(top);

  const char* const digits = reinterpret_cast<const char*>(words.data());
  const char* const point = digits + 40 - a.scale;
  size_t word = top > 0 ? 0 : high > 0 ? 1 : 3;
  while (word < 4 && words[word] == zeros) ++word;
  const char* const first =
      std::min(digits + 8 * word + std::countr_zero(words[word] ^ zeros) / 8, point - 1);
  if (point - first > 20 || a.scale > 24) {
    to = copy(to, {first, point});
    return a.scale == 0 ? to : copy(store(to, '.'), {point, digits + 40});
  }
  // Moves of a fixed size need no call.
  std::memcpy(to, first, 24);
  to += point - first;
  std::memcpy(store(to, '.'), point, 24);
  return a.scale == 0 ? to : to + 1 + a.scale;
}

}  // namespace filter
