#include "libfilter/record/decimal.hpp"

#include <fmt/format.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <cstdlib>

#include "libfilter/record/compare.hpp"
#include "tests/unit/property.hpp"

namespace filter {
namespace {

using Big =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

Big ten_to(int exponent) { return boost::multiprecision::pow(Big(10), exponent); }

// Runs of nines and zeros reach the limits and the ties.
Decimal any_decimal() {
  const std::string digits =
      any_text({"0", "1", "5", "7", "9", "999999", "000000", "9223372036854775807"}, 8);
  Decimal number = {0, static_cast<int>(any_below(any_below(2) == 0 ? 4 : 39))};
  for (const char digit : digits.substr(0, Decimal::most_digits))
    number.units = number.units * 10 + (digit - '0');
  if (any_below(2) == 1) number.units = -number.units;
  return number;
}

Big units_at(Decimal number, int scale) { return Big(number.units) * ten_to(scale - number.scale); }

std::string spelled(std::optional<Decimal> number) {
  std::array<char, Decimal::longest_text> text;
  return number ? std::string(text.data(), write_decimal(text.data(), *number)) : "too long";
}

std::string spelled(const Big& units, int scale) {
  if (abs(units) >= ten_to(Decimal::most_digits) || scale > Decimal::most_digits) return "too long";
  std::string text = abs(units).str();
  text.insert(0, std::max(0, scale + 1 - static_cast<int>(text.size())), '0');
  if (scale > 0) text.insert(text.size() - scale, ".");
  return (units < 0 ? "-" : "") + text;
}

Big floor_of(const Big& a, const Big& b) { return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0); }

TEST(Decimal, DoublesArePrintedWithTheFewestDigits) {
  check_property(3000, [] {
    const double real = to_double(any_decimal()) / any_of<double>({1, 1, 3, 1e-7, 1e200, 1e-200});
    Arena arena;
    require_equal(std::string(text_of(Value::of_real(real), arena)), fmt::format("{}", real + 0.0),
                  "the text");
  });
}

TEST(Decimal, SumsProductsAndOrderAreExact) {
  check_property(2000, [] {
    const Decimal a = any_decimal();
    const Decimal b = any_decimal();
    const int scale = std::max(a.scale, b.scale);
    const Big x = units_at(a, scale);
    const Big y = units_at(b, scale);
    const std::string operands = spelled(a) + " and " + spelled(b);
    // A term of 39 digits may be given up on, even if the other would have cancelled it.
    if (std::max(abs(x), abs(y)) < ten_to(Decimal::most_digits) || add(a, b))
      require_equal(spelled(add(a, b)), spelled(x + y, scale), "the sum of " + operands);
    require_equal(spelled(multiply(a, b)), spelled(Big(a.units) * Big(b.units), a.scale + b.scale),
                  "the product of " + operands);
    Arena arena;
    require_equal(compare_numbers(Value::of_decimal(a, arena), Value::of_decimal(b, arena)), (x - y).sign(),
                  "the order of " + operands);
  });
}

TEST(Decimal, WholeDivisionRoundsDown) {
  check_property(2000, [] {
    const Decimal a = any_decimal();
    const Decimal b = any_decimal();
    const int scale = std::max(a.scale, b.scale);
    const Big x = units_at(a, scale);
    const Big y = units_at(b, scale);
    if (y == 0 || std::max(abs(x), abs(y)) >= ten_to(Decimal::most_digits)) return;
    const Division division = divide_whole(a, b).value();
    require_equal(spelled(division.quotient), spelled(floor_of(x, y), 0), "the quotient");
    require_equal(spelled(division.remainder), spelled(x - floor_of(x, y) * y, scale), "the remainder");
  });
}

TEST(Decimal, RoundsInEachDirection) {
  check_property(2000, [] {
    const Decimal a = any_decimal();
    const int places = a.scale - 1 - static_cast<int>(any_below(any_below(2) == 0 ? 3 : 45));
    const Big units(a.units);
    const Big unit = ten_to(a.scale - places);
    const auto require = [&](Rounding how, const Big& kept) {
      require_equal(spelled(round(a, places, how)),
                    spelled(kept * ten_to(std::max(0, -places)), std::max(0, places)),
                    spelled(a) + " to " + std::to_string(places) + " places");
    };
    require(Rounding::down, floor_of(units, unit));
    require(Rounding::up, -floor_of(-units, unit));
    require(Rounding::toward_zero, units / unit);
    require(Rounding::half_away, units.sign() * ((abs(units) + unit / 2) / unit));
  });
}

TEST(Decimal, ItsSpellingReadsBackAndGivesTheNearestDouble) {
  check_property(2000, [] {
    const Decimal a = any_decimal();
    const std::string text = spelled(Big(a.units), a.scale);
    Arena arena;
    require_equal(text_of(as_number(Value::of_text(text), arena), arena), text, "the number read");
    require_equal(to_double(a), std::strtod(text.c_str(), nullptr), "the double of " + text);
  });
}

}  // namespace
}  // namespace filter
