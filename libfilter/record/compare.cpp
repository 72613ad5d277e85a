#include "libfilter/record/compare.hpp"

#include "libfilter/record/dates.hpp"

namespace filter {
namespace {

int compare_moments(Value a, Value b) {
  const Time x = a.time();
  const Time y = b.time();
  return x.seconds != y.seconds ? three_way(x.seconds, y.seconds) : three_way(x.nanoseconds, y.nanoseconds);
}

int compare_texts(Value a, Value b, Arena& arena) {
  // Spaces that an expression wrote are meant; those around a cell are not, so there neither side's count.
  const bool exact = !a.is(Kind::cell) && !b.is(Kind::cell);
  const std::string_view x = exact ? text_of(a, arena) : trim(text_of(a, arena));
  const std::string_view y = exact ? text_of(b, arena) : trim(text_of(b, arena));
  // An ASCII character that no other can join stays as it is in any normal form, and most texts differ in
  // one.
  const auto at = static_cast<size_t>(std::ranges::mismatch(x, y).in1 - x.begin());
  const auto is_settled = [at](std::string_view text) { return is_ascii(text.substr(at, 2)); };
  if (!is_settled(x) || !is_settled(y)) return composed(x, arena).compare(composed(y, arena));
  return three_way(at < x.size() ? int{x[at]} : -1, at < y.size() ? int{y[at]} : -1);
}

// Both have been read, and are of one rank.
int compare_read(Value a, Value b, Arena& arena) {
  if (a.is_number()) return compare_numbers(a, b);
  return a.is_moment() ? compare_moments(a, b) : compare_texts(a, b, arena);
}

bool is_numeric(Value value) { return value.is_number() || value.is(Kind::spelled); }

bool demands_moment(Value value) {
  return value.is_moment() || (value.is(Kind::text) && is_iso_date(value.chars()));
}

// Reads both sides as `read` does, and orders them.
template <typename Read>
Value order_as(Value a, Value b, Arena& arena, Read read) {
  a = read(a);
  b = read(b);
  if (a.is(Kind::fault)) return a.blaming(0);
  if (b.is(Kind::fault)) return b.blaming(1);
  return a.is(Kind::null) || b.is(Kind::null) ? Value::null() : Value::of_integer(compare_read(a, b, arena));
}

// A date that an expression spells like the cells of a column is in their order.
Value as_found_beside(Value value, Value other, Arena& arena) {
  const bool borrows = value.is(Kind::text) && other.is(Kind::cell) && scan_date(trim(value.chars()));
  return as_found(borrows ? Value::of_cell(value.chars(), other.style()) : value, arena);
}

// Orders two texts by value if both are numbers or dates.
Value order_texts(Value a, Value b, Arena& arena) {
  const Value x = as_found_beside(a, b, arena);
  const Value y = as_found_beside(b, a, arena);
  if (!x.is(Kind::text) && !y.is(Kind::text)) {
    if (x.is(Kind::fault)) return x.blaming(0);
    if (y.is(Kind::fault)) return y.blaming(1);
    // Two ids of over 38 digits can be one double, and still differ.
    const auto is_id = [](Value text, Value number) {
      return number.is(Kind::real) && text.chars().find_first_of("eE.,") == std::string_view::npos;
    };
    const bool blurred = is_id(a, x) && is_id(b, y) && x.real() == y.real();
    if (rank_of(x) == rank_of(y) && !blurred) return Value::of_integer(compare_read(x, y, arena));
  }
  return Value::of_integer(compare_texts(a, b, arena));
}

// One side is null.
bool equal_to_null(Value null, Value other) {
  if (is_null(other)) return true;
  // A blank cell is also "", and a marker is also its own text.
  return null.is(Kind::cell) && other.is_textual() && trim(null.chars()) == trim(other.chars());
}

// `typed` is a number or a moment. Text that is plainly something else is unequal rather than wrong.
Value equal_to_typed(Value typed, Value other, uint32_t other_side, Arena& arena) {
  if (other.is(Kind::cell) && other.style().content == Content::verbatim) {
    return Value::of_boolean(compare_texts(typed, other, arena) == 0);
  }
  typed = as_found(typed, arena);
  other = as_found(other, arena);
  if (typed.is(Kind::fault)) return typed.blaming(1 - other_side);
  if (other.is(Kind::fault)) return other.blaming(other_side);
  return Value::of_boolean(rank_of(typed) == rank_of(other) && compare_read(typed, other, arena) == 0);
}

}  // namespace

Value equal(Value a, Value b, Arena& arena) {
  if (a.is(Kind::fault) || b.is(Kind::fault)) return a.is(Kind::fault) ? a : b;
  if (is_null(a)) return Value::of_boolean(equal_to_null(a, b));
  if (is_null(b)) return Value::of_boolean(equal_to_null(b, a));
  if (a.is(Kind::boolean) || b.is(Kind::boolean)) {
    a = as_boolean(a);
    b = as_boolean(b);
    return Value::of_boolean(a.is(Kind::boolean) && b.is(Kind::boolean) && a.boolean() == b.boolean());
  }
  if (is_numeric(a) || demands_moment(a)) return equal_to_typed(a, b, 1, arena);
  if (is_numeric(b) || demands_moment(b)) return equal_to_typed(b, a, 0, arena);
  const bool same = compare_texts(a, b, arena) == 0;
  if (same || !a.is(Kind::cell) || !b.is(Kind::cell)) return Value::of_boolean(same);
  const Value sign = order_texts(a, b, arena);
  return sign.is(Kind::fault) ? sign : Value::of_boolean(sign.units() == 0);
}

Value order(Value a, Value b, Arena& arena) {
  if (a.is(Kind::fault) || b.is(Kind::fault)) return a.is(Kind::fault) ? a : b;
  if (is_null(a) || is_null(b)) return Value::null();
  if (is_numeric(a) || is_numeric(b))
    return order_as(a, b, arena, [&](Value side) { return as_number(side, arena); });
  if (demands_moment(a) || demands_moment(b)) return order_as(a, b, arena, as_moment);
  return order_texts(a, b, arena);
}

bool sorts_before(Value a, Value b, bool descending, Arena& arena) {
  if (rank_of(a) != rank_of(b) || rank_of(a) == Rank::null) return rank_of(a) < rank_of(b);
  const int sign = compare_read(a, b, arena);
  return descending ? sign > 0 : sign < 0;
}

}  // namespace filter
