#include "libfilter/expr/functions/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "libfilter/expr/function.hpp"

namespace filter {
namespace {

Value zero_divisor() { return Value::fault("cannot be divided by").blaming(1); }

bool is_zero(Value number) { return number.is(Kind::decimal) ? number.units() == 0 : number.real() == 0; }

Value negate(Value number, Arena& arena) {
  if (!number.is_exact()) return Value::of_real(-number.real());
  return Value::of_decimal({-number.decimal().units, number.scale()}, arena);
}

// The units of two short decimals at the larger of their scales.
struct Aligned {
  int64_t a;
  int64_t b;
  int scale;
};

// Nothing unless both are then exact as doubles, which takes in nearly all data and spares arithmetic of 128
// bits.
[[gnu::always_inline]] inline std::optional<Aligned> aligned_if_small(Value a, Value b) {
  const int scale = std::max(a.scale(), b.scale());
  if (!a.is(Kind::decimal) || !b.is(Kind::decimal) || scale > 18) return std::nullopt;
  const Int128 x = Int128{a.units()} * static_cast<int64_t>(powers_of_ten[scale - a.scale()]);
  const Int128 y = Int128{b.units()} * static_cast<int64_t>(powers_of_ten[scale - b.scale()]);
  if (x >> 53 != x >> 127 || y >> 53 != y >> 127) return std::nullopt;
  return Aligned{static_cast<int64_t>(x), static_cast<int64_t>(y), scale};
}

template <bool remainder>
Value divide_whole_numbers(Value a, Value b, Arena& arena) {
  if (const auto small = aligned_if_small(a, b); small && small->a >= 0 && small->b > 0)
    return remainder ? Value::of_integer(small->a % small->b, small->scale)
                     : Value::of_integer(small->a / small->b);
  if (is_zero(b)) return zero_divisor();
  if (a.is_exact() && b.is_exact()) {
    if (const auto exact = divide_whole(a.decimal(), b.decimal()))
      return Value::of_decimal(remainder ? exact->remainder : exact->quotient, arena);
  }
  if (!remainder) return Value::of_real(std::floor(a.real() / b.real()));
  const double rest = std::fmod(a.real(), b.real());
  return Value::of_real(rest != 0 && (rest < 0) != (b.real() < 0) ? rest + b.real() : rest);
}

template <Value (*operation)(Value, Value, Arena&)>
void binary(const Call& call) {
  const Values left = call.arguments[0];
  const Values right = call.arguments[1];
  for (size_t i = 0; i < call.out.size(); ++i) {
    const Value a = left[i];
    const Value b = right[i];
    if (a.is_number() && b.is_number()) [[likely]] {
      call.out[i] = operation(a, b, call.scope.arena);
    } else {
      call.out[i] = a.is(Kind::fault) ? a : b.is(Kind::fault) ? b : Value::null();
    }
  }
}

Value negated(const RowArguments& given) { return negate(given[0], given.arena); }
Value absolute(const RowArguments& given) { return given[0].real() < 0 ? negated(given) : given[0]; }

template <Rounding how>
Value rounded(const RowArguments& given) {
  return round_number(given[0], given.integer(1), how, given.arena);
}

Value square_root(const RowArguments& given) { return Value::of_real(std::sqrt(given[0].real())); }
Value power(const RowArguments& given) { return Value::of_real(std::pow(given[0].real(), given[1].real())); }
Value exponential(const RowArguments& given) { return Value::of_real(std::exp(given[0].real())); }

Value logarithm(const RowArguments& given) {
  const double x = given[0].real();
  if (given.size() == 1) return Value::of_real(std::log(x));
  // Dividing would make log(1000, 10) fall just short of 3.
  const double base = given[1].real();
  if (base <= 0 || base == 1) return Value::fault("is no base for a logarithm").blaming(1);
  return Value::of_real(base == 10 ? std::log10(x) : std::log2(x) / std::log2(base));
}

constexpr std::array functions = {
    Function{"+", "nn", binary<add_numbers>},
    Function{"-", "nn", binary<subtract_numbers>},
    Function{"*", "nn", binary<multiply_numbers>},
    Function{"/", "nn", binary<divide_numbers>},
    Function{"//", "nn", binary<divide_whole_numbers<false>>},
    Function{"%", "nn", binary<divide_whole_numbers<true>>},
    Function{"negate", "n", each<negated>},
    Function{"abs", "n", each<absolute>},
    Function{"round", "n|i", each<rounded<Rounding::half_away>>},
    Function{"floor", "n|i", each<rounded<Rounding::down>>},
    Function{"ceil", "n|i", each<rounded<Rounding::up>>},
    Function{"int", "n", each<rounded<Rounding::toward_zero>>},
    Function{"sqrt", "n", each<square_root>},
    Function{"pow", "nn", each<power>},
    Function{"exp", "n", each<exponential>},
    Function{"log", "n|n", each<logarithm>},
};

}  // namespace

std::span<const Function> arithmetic_functions() { return functions; }

Value add_slowly(Value a, Value b, Arena& arena) {
  if (const auto small = aligned_if_small(a, b)) return Value::of_integer(small->a + small->b, small->scale);
  if (a.is_exact() && b.is_exact()) {
    if (const auto exact = add(a.decimal(), b.decimal()))
      return Value::of_decimal({exact->units, exact->scale}, arena);
  }
  return Value::of_real(a.real() + b.real());
}

Value subtract_numbers(Value a, Value b, Arena& arena) { return add_numbers(a, negate(b, arena), arena); }

Value multiply_numbers(Value a, Value b, Arena& arena) {
  int64_t product = 0;
  if (a.is(Kind::decimal) && b.is(Kind::decimal) && a.scale() + b.scale() <= Decimal::most_digits &&
      !__builtin_mul_overflow(a.units(), b.units(), &product)) {
    return Value::of_integer(product, a.scale() + b.scale());
  }
  if (a.is_exact() && b.is_exact()) {
    if (const auto exact = multiply(a.decimal(), b.decimal()))
      return Value::of_decimal({exact->units, exact->scale}, arena);
  }
  return Value::of_real(a.real() * b.real());
}

Value divide_numbers(Value a, Value b, Arena& /*arena*/) {
  if (is_zero(b)) return zero_divisor();
  if (const auto small = aligned_if_small(a, b))
    return Value::of_real(static_cast<double>(small->a) / static_cast<double>(small->b));
  return Value::of_real(a.is_exact() && b.is_exact() ? divide(a.decimal(), b.decimal())
                                                     : a.real() / b.real());
}

Value round_number(Value number, int64_t places, Rounding how, Arena& arena) {
  if (number.is(Kind::decimal) && number.scale() <= places) return number;
  if (number.is(Kind::decimal) && places >= 0 && number.scale() - places <= 18) {
    const auto unit = static_cast<int64_t>(powers_of_ten[number.scale() - places]);
    return Value::of_integer(rounded_quotient(number.units(), unit, how), static_cast<int>(places));
  }
  Value exact = number.is_exact() ? number : as_number(Value::of_text(text_of(number, arena)), arena);
  if (!exact.is_exact()) {
    // Too large to have decimals, or so small that only its sign matters.
    if (std::abs(number.real()) >= 1 || places > 20) return number;
    exact = Value::of_integer(number.real() < 0 ? -1 : 1, Decimal::most_digits);
  }
  const auto result = round(exact.decimal(), static_cast<int>(std::clamp<int64_t>(places, -100, 100)), how);
  return result ? Value::of_decimal(*result, arena) : Value::fault("would be rounded to over 38 digits");
}

}  // namespace filter
