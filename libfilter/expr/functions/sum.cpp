#include "libfilter/expr/functions/sum.hpp"

#include "libfilter/stream/wire.hpp"

namespace filter {

void Sum::add_otherwise(Value number) {
  // Doubles as programs print them differ in their decimals. Scaled up, such a number stays under 10^37.
  const int fewer = scale_ - number.scale();
  if (number.is(Kind::decimal) && fewer > 0 && fewer <= 18 && !wide_) {
    units_ += Int128{number.units()} * static_cast<int64_t>(powers_of_ten[fewer]);
    wide_ = units_ > powers_of_ten[37] || units_ < -powers_of_ten[37];
    return;
  }
  if (scale_ != inexact) {
    if (const auto exact =
            number.is_exact() ? filter::add({units_, scale_}, number.decimal()) : std::nullopt) {
      units_ = exact->units;
      scale_ = static_cast<int16_t>(exact->scale);
      wide_ = units_ > powers_of_ten[37] || units_ < -powers_of_ten[37];
      return;
    }
    real_ = to_double({units_, scale_});
    scale_ = inexact;
  }
  real_ += number.real();
}

void Sum::merge(const Sum& other, Arena& arena) {
  count_ += other.count_;
  if (const Value total = other.total(arena); total.is_number()) return add_otherwise(total);
  real_ = other.real_;
  scale_ = inexact;
}

Value Sum::total(Arena& arena) const {
  return scale_ == inexact ? Value::of_real(real_) : Value::of_decimal({units_, scale_}, arena);
}

Value Sum::mean(Arena& arena) const {
  const Value sum = total(arena);
  if (count_ == 0 || !sum.is_number()) return count_ == 0 ? Value::null() : sum;
  return divide_numbers(sum, Value::of_integer(static_cast<int64_t>(count_)), arena);
}

void Sum::save(WireWriter& wire) const {
  wire.put(count_);
  wire.put(scale_);
  wire.put(static_cast<uint8_t>(wide_));
  scale_ == inexact ? wire.put(real_) : wire.put(units_);
}

void Sum::restore(WireReader& wire) {
  count_ = wire.get<uint64_t>();
  scale_ = wire.get<int16_t>();
  wide_ = wire.get<uint8_t>() != 0;
  if (scale_ == inexact) {
    real_ = wire.get<double>();
  } else {
    units_ = wire.get<Int128>();
  }
}

}  // namespace filter
