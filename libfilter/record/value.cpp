#include "libfilter/record/value.hpp"

#include <fmt/format.h>

#include <cmath>

#include "libfilter/base/bytes.hpp"
#include "libfilter/record/dates.hpp"

namespace filter {

Shortest shortest(double real) {
  if (real == 0) return {0, 0};
  const auto [digits, exponent] = fmt::detail::dragonbox::to_decimal(std::abs(real));
  return {real < 0 ? -static_cast<int64_t>(digits) : static_cast<int64_t>(digits), exponent};
}

char* write_real(char* to, Shortest real) {
  const auto [units, exponent] = real;
  const int scale = count_digits(static_cast<uint64_t>(std::abs(units))) - 1;
  const int power = exponent + scale;
  if (power >= -4 && power < 16)
    return write_decimal(to, units * static_cast<int64_t>(powers_of_ten[std::max(exponent, 0)]),
                         std::max(-exponent, 0));
  to = copy(write_decimal(to, units, scale), power < 0 ? "e-" : "e+");
  return write_decimal(std::abs(power) < 10 ? store(to, '0') : to, std::abs(power), 0);
}

char* write_scalar(char* to, Value value) {
  switch (value.kind()) {
    case Kind::boolean: return copy(to, value.boolean() ? "true" : "false");
    case Kind::decimal: return write_decimal(to, value.units(), value.scale());
    case Kind::wide: return write_decimal(to, value.decimal());
    case Kind::real: return write_real(to, shortest(value.real()));
    case Kind::date: return write_date(to, value.days());
    case Kind::time: return write_time(to, value.time());
    default: return to;
  }
}

}  // namespace filter
