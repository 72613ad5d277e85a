#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "libfilter/base/arena.hpp"
#include "libfilter/record/decimal.hpp"
#include "libfilter/record/style.hpp"

namespace filter {

enum class Kind : uint8_t {
  null,
  boolean,
  decimal,  // exact, with units that fit 64 bits
  wide,     // exact, with units that do not
  real,     // a finite double
  date,
  time,
  spelled,  // a number in JSON's grammar, not yet read, which keeps its spelling
  text,
  cell,    // text from a source, which may turn out to be a number, a date or null: see reading.hpp
  nested,  // a list or an object, as JSON without white space
  fault,   // the outcome of something that could not be done; only expressions and readings make these
};

struct Time {
  int64_t seconds = 0;  // since 1970 UTC
  uint32_t nanoseconds = 0;
  int16_t offset = 0;  // minutes east of UTC, for showing it
};

// Sixteen bytes, passed in registers. It owns nothing: text lives in a batch or an arena.
class Value {
 public:
  Value() = default;  // uninitialised, so that arrays of values cost nothing to make

  static Value null() { return {Kind::null, 0}; }
  static Value of_boolean(bool value) { return {Kind::boolean, value ? 1 : 0}; }
  static Value of_integer(int64_t units, int scale = 0) {
    return {Kind::decimal, units, 0, static_cast<uint8_t>(scale)};
  }
  static Value of_decimal(Decimal value, Arena& arena) {
    const auto narrow = static_cast<int64_t>(value.units);
    if (narrow == value.units) return of_integer(narrow, value.scale);
    Int128* const units = arena.array<Int128>(1).data();
    *units = value.units;
    return {Kind::wide, std::bit_cast<int64_t>(units), 0, static_cast<uint8_t>(value.scale)};
  }
  // A fault if `value` is not finite.
  static Value of_real(double value) {
    return __builtin_isfinite(value) != 0 ? Value(Kind::real, std::bit_cast<int64_t>(value))
                                          : fault("gives no finite number");
  }
  static Value of_date(int64_t days_since_1970) { return {Kind::date, days_since_1970}; }
  static Value of_time(Time time) { return {Kind::time, time.seconds, time.nanoseconds, 0, time.offset}; }
  static Value of_text(std::string_view text, Kind kind = Kind::text) {
    return {kind, std::bit_cast<int64_t>(text.data()), static_cast<uint32_t>(text.size())};
  }
  static Value of_cell(std::string_view text, Style style) {
    return of_cell(text, style.pack(), style.century_from);
  }
  static Value of_cell(std::string_view text, uint8_t packed_style, int16_t century_from) {
    return {Kind::cell, std::bit_cast<int64_t>(text.data()), static_cast<uint32_t>(text.size()), packed_style,
            century_from};
  }
  // `reason` is a literal that completes a sentence about the value at fault: "is not a number".
  static Value fault(const char* reason) { return {Kind::fault, std::bit_cast<int64_t>(reason)}; }

  Kind kind() const { return static_cast<Kind>(rest_ & 0xFF); }
  bool is(Kind kind) const { return this->kind() == kind; }
  bool is_exact() const { return is(Kind::decimal) || is(Kind::wide); }
  bool is_number() const { return kind() >= Kind::decimal && kind() <= Kind::real; }
  bool is_moment() const { return is(Kind::date) || is(Kind::time); }
  bool is_textual() const { return is(Kind::text) || is(Kind::cell); }
  bool has_chars() const { return kind() >= Kind::spelled && kind() <= Kind::nested; }

  // Each of these needs the matching kind.
  bool boolean() const { return word_ != 0; }
  int64_t units() const { return word_; }
  int scale() const { return small(); }
  Decimal decimal() const { return {is(Kind::wide) ? *std::bit_cast<const Int128*>(word_) : word_, scale()}; }
  double real() const { return is(Kind::real) ? std::bit_cast<double>(word_) : to_double(decimal()); }
  int64_t days() const { return word_; }
  // A date is its midnight in UTC.
  Time time() const { return is(Kind::date) ? Time{word_ * 86400} : Time{word_, size(), extra()}; }
  std::string_view chars() const { return {std::bit_cast<const char*>(word_), size()}; }
  // Text that is no cell has the default style.
  Style style() const { return Style::unpack(small(), extra()); }
  const char* reason() const { return std::bit_cast<const char*>(word_); }

  // Text made from a cell whose decimal mark may be a comma. Nothing tells whether the making has changed the
  // mark, so 1.234 in it is as ambiguous as 1,234.
  Value with_doubtful_mark() const {
    return {Kind::text, word_, size(), Style{.mark = DecimalMark::open_strict}.pack()};
  }
  bool has_doubtful_mark() const {
    return is_textual() && (style().mark == DecimalMark::open_strict || style().mark == DecimalMark::comma);
  }

  // Of two values with characters: whether they have the same ones, and are read in the same way.
  bool is_spelled_like_padded(Value other) const {
    return rest_ == other.rest_ && equals_padded(chars(), other.chars().data());
  }

  // Which argument of a function a fault is about; the first, unless told.
  uint32_t blamed() const { return size(); }
  Value blaming(uint32_t argument) const { return {Kind::fault, word_, argument}; }

  // The same value, with whatever it points to copied into `arena`.
  Value kept_in(Arena& arena) const {
    if (is(Kind::wide)) return of_decimal(decimal(), arena);
    Value kept = *this;
    if (has_chars()) kept.word_ = std::bit_cast<int64_t>(arena.copy(chars()).data());
    return kept;
  }

 private:
  Value(Kind kind, int64_t word, uint32_t size = 0, uint8_t small = 0, int16_t extra = 0)
      : word_(word),
        rest_(static_cast<uint64_t>(kind) | uint64_t{small} << 8 |
              uint64_t{static_cast<uint16_t>(extra)} << 16 | uint64_t{size} << 32) {}

  uint8_t small() const { return static_cast<uint8_t>(rest_ >> 8); }
  int16_t extra() const { return static_cast<int16_t>(rest_ >> 16); }
  uint32_t size() const { return static_cast<uint32_t>(rest_ >> 32); }

  // Two whole words: with separate small members, the compiler builds each value in memory byte by byte,
  // and the load that follows stalls.
  int64_t word_;
  uint64_t rest_;
};

// The most that write_scalar() writes.
inline constexpr size_t longest_scalar = Decimal::longest_text;

// The fewest digits that read back as the same double: units * 10^exponent.
struct Shortest {
  int64_t units;
  int exponent;
};
Shortest shortest(double real);
char* write_real(char* to, Shortest real);

// Spells a value that has no characters of its own. Null is empty. Returns the end.
char* write_scalar(char* to, Value value);

// As a text sink would write it.
inline std::string_view text_of(Value value, Arena& arena) {
  if (value.has_chars()) return value.chars();
  char* const start = arena.allocate(longest_scalar);
  return {start, static_cast<size_t>(write_scalar(start, value) - start)};
}

}  // namespace filter
