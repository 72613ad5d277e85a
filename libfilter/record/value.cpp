#include "libfilter/record/value.hpp"

#include <fmt/compile.h>

#include "libfilter/base/bytes.hpp"
#include "libfilter/record/dates.hpp"

namespace filter {

char* write_scalar(char* to, Value value) {
  switch (value.kind()) {
    case Kind::boolean: return copy(to, value.boolean() ? "true" : "false");
    case Kind::decimal: return write_decimal(to, value.units(), value.scale());
    case Kind::wide: return write_decimal(to, value.decimal());
    // Adding zero turns -0 into 0.
    case Kind::real: return fmt::format_to(to, FMT_COMPILE("{}"), value.real() + 0.0);
    case Kind::date: return write_date(to, value.days());
    case Kind::time: return write_time(to, value.time());
    default: return to;
  }
}

}  // namespace filter
