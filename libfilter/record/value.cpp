#include "libfilter/record/value.hpp"

#include <fmt/compile.h>

#include <cmath>

#include "libfilter/base/bytes.hpp"
#include "libfilter/record/dates.hpp"

namespace filter {

namespace {

// With the fewest digits that read back as the same double.
char* write_real(char* to, double real) {
  // Adding zero turns -0 into 0.
  if (std::abs(real) < 1e-4 || std::abs(real) >= 1e16)
    return fmt::format_to(to, FMT_COMPILE("{}"), real + 0.0);
  // What needs no exponent is laid out more quickly as a decimal.
  const auto [digits, exponent] = fmt::detail::dragonbox::to_decimal(std::abs(real));
  const auto units =
      static_cast<int64_t>(digits) * static_cast<int64_t>(powers_of_ten[std::max(exponent, 0)]);
  return write_decimal(to, real < 0 ? -units : units, std::max(-exponent, 0));
}

}  // namespace

char* write_scalar(char* to, Value value) {
  switch (value.kind()) {
    case Kind::boolean: return copy(to, value.boolean() ? "true" : "false");
    case Kind::decimal: return write_decimal(to, value.units(), value.scale());
    case Kind::wide: return write_decimal(to, value.decimal());
    case Kind::real: return write_real(to, value.real());
    case Kind::date: return write_date(to, value.days());
    case Kind::time: return write_time(to, value.time());
    default: return to;
  }
}

}  // namespace filter
