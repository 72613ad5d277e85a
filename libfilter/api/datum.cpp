#include "libfilter/api/datum.hpp"

#include "libfilter/base/error.hpp"
#include "libfilter/base/limits.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/record/dates.hpp"

namespace filter {

Datum::Datum(std::chrono::sys_days day) : value_(checked_date(day.time_since_epoch().count())) {}
Datum::Datum(std::chrono::sys_seconds time) : value_(checked_time({time.time_since_epoch().count()})) {}

Value Datum::value(std::string_view field, Arena& arena) const {
  const auto refuse = [&](std::string_view reason) {
    fail(ErrorClass::eval, "the value for {} {}", printable(field), reason);
  };
  if (exact_) {
    const Int128 bound = powers_of_ten[Decimal::most_digits];
    if (exact_->scale < 0 || exact_->scale > Decimal::most_digits || exact_->units >= bound ||
        exact_->units <= -bound) {
      refuse("is no decimal of up to 38 digits");
    }
    return Value::of_decimal(*exact_, arena);
  }
  if (text_) {
    if (text_->size() > limits::record_bytes) refuse("is longer than a record may be");
    if (!is_valid_utf8(*text_)) refuse("is not UTF-8");
    return Value::of_text(*text_);
  }
  if (value_.is(Kind::fault)) refuse(value_.reason());
  return value_;
}

}  // namespace filter
