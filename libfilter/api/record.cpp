#include "libfilter/api/record.hpp"

#include <cmath>

#include "libfilter/api/record_table.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

[[noreturn]] void refuse(std::string_view name, Value value, std::string reason) {
  if (reason.find(';') == std::string::npos)
    reason += "; mend it, or set such records aside with --rejects FILE";
  throw Error(ErrorClass::eval, describe_fault(printable(name), value, Value::fault(reason.c_str())));
}

// `reading` is what one of the functions in reading.hpp has made of `value`.
Value checked(std::string_view name, Value value, Value reading, const char* if_null) {
  if (reading.is(Kind::fault)) refuse(name, value, reading.reason());
  if (is_null(reading)) refuse(name, Value::null(), if_null);
  return reading;
}

Value number_of(std::string_view name, Value value, Arena& arena) {
  Value number = value.is(Kind::cell) ? parse_short_number_padded(value.chars(), simple_mark(value.style()))
                                      : Value::null();
  if (!number.is_number()) number = as_number(value, arena);
  return number.is_number() ? number : checked(name, value, number, "is not a number");
}

}  // namespace

bool Record::has(std::string_view name) const { return table_->has(name, row_); }
bool Record::is_null(std::string_view name) const { return filter::is_null(value(name)); }
Value Record::value(std::string_view name) const { return table_->get(name, row_); }

std::string_view Record::text(std::string_view name) const {
  const Value found = value(name);
  return filter::is_null(found) ? "" : text_of(found, table_->scratch);
}

double Record::number(std::string_view name) const {
  return number_of(name, value(name), table_->scratch).real();
}

Decimal Record::decimal(std::string_view name) const {
  const Value number = number_of(name, value(name), table_->scratch);
  if (!number.is_exact()) refuse(name, value(name), "is not exact; round it first");
  return number.decimal();
}

int64_t Record::integer(std::string_view name) const {
  const Value number = number_of(name, value(name), table_->scratch);
  if (number.is(Kind::decimal) && number.scale() == 0) return number.units();
  if (number.is_exact()) {
    const auto [units, scale] = reduced(number.decimal());
    if (scale == 0 && units == static_cast<int64_t>(units)) return static_cast<int64_t>(units);
  } else if (const double real = number.real(); std::abs(real) < 0x1p63 && real == std::floor(real)) {
    return static_cast<int64_t>(real);
  }
  refuse(name, value(name), "is not an integer of 64 bits");
}

bool Record::boolean(std::string_view name) const {
  const Value found = value(name);
  return checked(name, found, as_boolean(found), "is neither true nor false").boolean();
}

std::chrono::sys_seconds Record::time(std::string_view name) const {
  const Value found = value(name);
  const Time moment = checked(name, found, as_moment(found), "is not a date").time();
  return std::chrono::sys_seconds(std::chrono::seconds(moment.seconds));
}

std::vector<std::string> Record::names() const {
  std::vector<std::string> names;
  const Batch& batch = table_->batch;
  batch.for_each_field(row_, [&](uint32_t position) { names.push_back(batch.columns[position].name); });
  return names;
}

std::string Record::json() const {
  return std::string(table_->batch.record_as_object(row_, table_->scratch).chars());
}

Place Record::place() const { return table_->batch.origin.place(row_); }

void Record::set(std::string_view name, const Datum& datum) {
  table_->set(name, datum.value(name, table_->scratch));
}

void Record::reject(const std::string& message) const { throw Error(ErrorClass::invalid, message, place()); }

}  // namespace filter
