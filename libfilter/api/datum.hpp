#pragma once

#include <chrono>
#include <concepts>
#include <optional>
#include <string_view>

#include "libfilter/record/value.hpp"

namespace filter {

// A C++ value on its way into a record. Like a string_view, it is for arguments, and owns no text.
class Datum {
 public:
  Datum(std::nullptr_t) {}
  Datum(Value value) : value_(value) {}
  Datum(Decimal number) : exact_(number) {}
  template <std::integral Integer>
  Datum(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      value_ = Value::of_boolean(number);
    } else {
      exact_ = Decimal{number};
    }
  }
  Datum(double number) : value_(Value::of_real(number)) {}
  template <std::convertible_to<std::string_view> Text>
  Datum(const Text& text) : text_(text) {}
  Datum(std::chrono::sys_days day);
  Datum(std::chrono::sys_seconds time);
  template <typename Held>
  Datum(const std::optional<Held>& held) : Datum(held ? Datum(*held) : Datum(nullptr)) {}

  // Throws an error of class eval, which names `field`, for what a record cannot hold.
  Value value(std::string_view field, Arena& arena) const;

 private:
  Value value_ = Value::null();
  std::optional<Decimal> exact_;
  std::optional<std::string_view> text_;
};

}  // namespace filter
