#include "tools/services/postgres/copy_format.hpp"

#include <endian.h>

#include <array>
#include <utility>

#include "libfilter/formats/encoder.hpp"
#include "libfilter/record/numbers.hpp"
#include "tools/services/postgres/connection.hpp"

namespace filter::postgres {
namespace {

constexpr auto needs_escape = [](auto byte) {
  return (byte == '\\') | (byte == '\t') | (byte == '\n') | (byte == '\r');
};

char* write_escaped(char* to, std::string_view text) {
  if (find_padded(text, needs_escape) >= text.size()) return copy_padded(to, text);
  for (const char c : text) {
    if (needs_escape(c) != 0) *to++ = '\\';
    *to++ = c == '\t' ? 't' : c == '\n' ? 'n' : c == '\r' ? 'r' : c;
  }
  return to;
}

// COPY also reads escapes with digits, but never writes them.
std::string_view without_escapes(std::string_view text, Arena& arena) {
  constexpr std::string_view letters = "bfnrtv";
  char* const start = arena.allocate(text.size());
  char* to = start;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_escaped = text[at] == '\\' && at + 1 < text.size();
    const size_t letter = is_escaped ? letters.find(text[++at]) : std::string_view::npos;
    *to++ = letter == std::string_view::npos ? text[at] : "\b\f\n\r\t\v"[letter];
  }
  return {start, to};
}

char* write_16(char* to, int64_t number) { return store(to, htobe16(static_cast<uint16_t>(number))); }
char* write_32(char* to, int64_t number) { return store(to, htobe32(static_cast<uint32_t>(number))); }
char* write_64(char* to, int64_t number) { return store(to, htobe64(static_cast<uint64_t>(number))); }

// The count of digits in base 10,000, the power of the first, the sign, the scale, and those digits.
char* write_numeric(char* to, int64_t units, int scale) {
  const int decimals = (scale + 3) / 4;
  const auto shift = static_cast<int64_t>(powers_of_ten[decimals * 4 - scale]);
  std::array<int64_t, 6> digits{};
  int count = 0;
  int64_t rest = std::abs(units);
  digits[count++] = rest % (10000 / shift) * shift;
  for (rest /= 10000 / shift; rest != 0; rest /= 10000) digits[count++] = rest % 10000;
  for (const int word : {count, count - 1 - decimals, units < 0 ? 0x4000 : 0, scale}) to = write_16(to, word);
  while (count > 0) to = write_16(to, digits[--count]);
  return to;
}

// Returns the end, or null if the value is not plainly of that type.
char* write_as(Oid oid, char* to, Value value) {
  constexpr int64_t days_to_2000 = 10957;
  const bool whole = value.is(Kind::decimal) && value.scale() == 0;
  switch (oid) {
    case type::text:
    case type::varchar:
    case type::json: return copy_padded(to, value.chars());
    case type::smallint:
      return whole && std::in_range<int16_t>(value.units()) ? write_16(to, value.units()) : nullptr;
    case type::integer:
      return whole && std::in_range<int32_t>(value.units()) ? write_32(to, value.units()) : nullptr;
    case type::bigint: return whole ? write_64(to, value.units()) : nullptr;
    case type::double_precision:
      return value.is_number() ? write_64(to, std::bit_cast<int64_t>(value.real())) : nullptr;
    case type::boolean:
      return value.chars() == "true" || value.chars() == "false" ? store(to, value.chars() == "true")
                                                                 : nullptr;
    case type::date: return value.is(Kind::date) ? write_32(to, value.days() - days_to_2000) : nullptr;
    case type::numeric: {
      const Value number = value.is(Kind::spelled) ? parse_simple_number(value.chars(), '.') : Value::null();
      return number.is(Kind::decimal) ? write_numeric(to, number.units(), number.scale()) : nullptr;
    }
    default: return nullptr;
  }
}

size_t room_for(Value value) {
  return (value.has_chars() ? 2 * value.chars().size() : 0) + longest_scalar + 1;
}

}  // namespace

CopyData::CopyData(std::span<const TableColumn> columns, std::span<const Value> values)
    : is_binary_(write_binary(columns, values)) {
  if (is_binary_) return;
  bytes_.truncate(0);
  starts_.resize(1);
  write_text(columns.size(), values);
}

std::string_view CopyData::header(bool binary) {
  using namespace std::string_view_literals;
  return binary ? "PGCOPY\n\xFF\r\n\0\0\0\0\0\0\0\0\0"sv : "";
}

bool CopyData::write_binary(std::span<const TableColumn> columns, std::span<const Value> values) {
  Pen pen(bytes_);
  for (const Value* value = values.data(); value != values.data() + values.size();) {
    pen.reserve(2);
    pen.at = write_16(pen.at, std::ssize(columns));
    for (const TableColumn& column : columns) {
      pen.reserve(room_for(*value));
      char* const start = pen.at + 4;
      const bool null = value->is(Kind::null);
      char* const end = null ? start : write_as(column.type, start, *value);
      if (end == nullptr) return false;
      write_32(pen.at, null ? -1 : end - start);
      pen.at = end;
      ++value;
    }
    starts_.push_back(pen.position());
  }
  return true;
}

void CopyData::write_text(size_t width, std::span<const Value> values) {
  Pen pen(bytes_);
  for (; !values.empty(); values = values.subspan(width)) {
    for (const Value value : values.first(width)) {
      pen.reserve(room_for(value));
      pen.at = value.has_chars()      ? write_escaped(pen.at, value.chars())
               : value.is(Kind::null) ? copy(pen.at, "\\N")
                                      : write_scalar(pen.at, value);
      *pen.at++ = '\t';
    }
    pen.at[-1] = '\n';
    starts_.push_back(pen.position());
  }
}

Value take_copy_field(std::string_view& row, Arena& arena) {
  const auto ends_field = [](Sixteen bytes) { return (bytes == '\t') | (bytes == '\n'); };
  const std::string_view field = row.substr(0, find_padded(row, ends_field));
  row.remove_prefix(std::min(field.size() + 1, row.size()));
  if (find_padded(field, [](Sixteen bytes) { return bytes == '\\'; }) >= field.size())
    return Value::of_text(field);
  return field == "\\N" ? Value::null() : Value::of_text(without_escapes(field, arena));
}

}  // namespace filter::postgres
