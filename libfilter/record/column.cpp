#include "libfilter/record/column.hpp"

#include <fast_float/fast_float.h>

#include "libfilter/record/reading.hpp"

namespace filter {

namespace {

// The cells of one column are too far apart for the processor to see them coming, and often in another core's
// cache.
inline void prefetch_ahead(const Cells& cells, const uint32_t& row, std::span<const uint32_t> rows) {
  if (rows.data() + rows.size() - &row <= 32) return;
  __builtin_prefetch(cells.index + size_t{(&row)[32]} * cells.stride);
  __builtin_prefetch(cells.raw((&row)[16]).data());
}

// Most columns of numbers have one scale. For those, where the mark must stand is known beforehand, which
// halves the work of parse_short_number_padded().
class FixedScale {
 public:
  FixedScale(int scale, char mark)
      : scale_(scale),
        least_size_(scale == 0 ? 1 : scale + 2),
        marked_(scale == 0 ? 0 : uint64_t{0xFF} << 8 * (7 - scale)),
        before_(scale == 0 ? 0 : (uint64_t{1} << 8 * (7 - scale)) - 1),
        mark_(marked_ & each * static_cast<uint8_t>(mark ^ '0')),
        excess_(each * 0x76 + (marked_ & each * 9)) {}

  // Null unless it is at most eight characters, has no sign, and has that scale.
  Value parse_padded(std::string_view text) const {
    if (text.size() - least_size_ > 8 - least_size_) return Value::null();
    const uint64_t digits = (load<uint64_t>(text.data()) ^ each * '0') << (64 - 8 * text.size()) ^ mark_;
    // Adding the excess sets the top bit of a digit that is over 9, and of a mark that is not the one.
    if ((((digits + excess_) | digits) & each * 0x80) != 0) return Value::null();
    return Value::of_integer(join_eight_digits(digits + (digits & before_) * 0xFF), scale_);
  }

 private:
  static constexpr uint64_t each = 0x0101010101010101;

  int scale_;
  size_t least_size_;
  uint64_t marked_;
  uint64_t before_;
  uint64_t mark_;
  uint64_t excess_;
};

// Of 1 to 16 digits.
inline int64_t read_digits_padded(const char* from, size_t count) {
  const auto read = [](const char* at, size_t size) {
    return join_eight_digits((load<uint64_t>(at) ^ 0x3030303030303030) << (64 - 8 * size));
  };
  return count <= 8 ? read(from, count) : read(from, count - 8) * 100'000'000 + read(from + count - 8, 8);
}

// As parse_simple_number(), for up to 16 digits on each side of the mark, which take in most printed doubles.
Value parse_long_number_padded(std::string_view text, char mark) {
  const auto digits_at = [](const char* at) { return first_set(load<Sixteen>(at) - '0' > 9); };
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  const size_t whole = std::min(digits_at(text.data()), text.size());
  if (whole == 0 || text.size() > 18) return Value::null();
  int64_t units = read_digits_padded(text.data(), whole);
  const size_t scale = whole < text.size() ? text.size() - whole - 1 : 0;
  if (whole < text.size()) {
    if (text[whole] != mark || scale == 0 || digits_at(&text[whole + 1]) < scale) return Value::null();
    units = units * static_cast<int64_t>(powers_of_ten[scale]) + read_digits_padded(&text[whole + 1], scale);
  }
  return Value::of_integer(negative ? -units : units, static_cast<int>(scale));
}

}  // namespace

std::vector<CellRun> runs_of(std::span<const Column> columns) {
  std::vector<CellRun> runs;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (i > 0 && columns[i - 1].cells.is_followed_by(columns[i].cells)) {
      ++runs.back().count;
    } else {
      runs.push_back({columns[i].cells, 1});
    }
  }
  return runs;
}

std::string_view unquote_csv(std::string_view raw, Arena& arena) {
  std::string_view rest = raw.substr(1, raw.size() < 2 ? 0 : raw.size() - 2);
  char* const start = arena.allocate(rest.size());
  char* to = start;
  while (!rest.empty()) {
    // Up to and including a quote, whose twin is then passed over.
    const std::string_view run = rest.substr(0, find_byte(rest, [](auto byte) { return byte == '"'; }) + 1);
    to = copy(to, run);
    rest.remove_prefix(std::min(rest.size(), run.size() + 1));
  }
  return {start, static_cast<size_t>(to - start)};
}

char* write_csv_quoted_padded(char* to, std::string_view text) {
  *to++ = '"';
  size_t copied = 0;
  for (size_t at = 0; at < text.size(); at += 32) {
    const auto quotes_from = [&](size_t start) {
      return lane_bits(load<Sixteen>(text.data() + start) == '"');
    };
    uint64_t quotes = quotes_from(at) | quotes_from(at + 16) << 16;
    for (quotes &= (uint64_t{1} << std::min<size_t>(text.size() - at, 32)) - 1; quotes != 0;
         quotes &= quotes - 1) {
      // Each quote ends one piece and begins the next.
      const size_t quote = at + std::countr_zero(quotes);
      to = copy_padded(to, {text.data() + copied, quote + 1 - copied});
      copied = quote;
    }
  }
  return store(copy_padded(to, text.substr(copied)), '"');
}

void Cells::values(std::span<const uint32_t> rows, Value* out, Arena& arena) const {
  // A copy, which the compiler can keep in registers across the stores to `out`.
  const Cells cells = *this;
  if (encoding != Encoding::csv) {
    for (const uint32_t& row : rows) {
      prefetch_ahead(cells, row, rows);
      *out++ = cells.value(row, arena);
    }
    return;
  }
  const uint8_t packed = style.pack();
  for (const uint32_t& row : rows) {
    prefetch_ahead(cells, row, rows);
    std::string_view cell = cells.raw(row);
    if (cells.quoting != Quoting::none) cell = csv_text(cell, arena);
    *out++ = Value::of_cell(cell, packed, cells.style.century_from);
  }
}

void Cells::numbers(std::span<const uint32_t> rows, Value* out, Arena& arena) const {
  const Cells cells = *this;
  const char mark = encoding == Encoding::csv ? simple_mark(style) : '.';
  const auto unquoted = [loose = quoting == Quoting::loose](std::string_view cell) {
    return loose && cell.size() > 2 && cell[0] == '"' ? std::string_view(cell.begin() + 1, cell.end() - 1)
                                                      : cell;
  };
  const auto read = [&](uint32_t row) {
    const std::string_view cell = unquoted(cells.raw(row));
    const Value number = cell.size() > (*cell.data() == '-' ? 9U : 8U)
                             ? parse_long_number_padded(cell, mark)
                             : parse_short_number_padded(cell, mark);
    const bool plain = cells.encoding != Encoding::tagged || load<Tag>(cell.end()) == Tag::number;
    return number.is(Kind::decimal) && plain ? number : as_number(value(row, arena), arena);
  };

  size_t done = 0;
  const Value first = rows.size() > 32 && encoding != Encoding::tagged
                          ? parse_short_number_padded(unquoted(raw(rows[0])), mark)
                          : Value::null();
  // Each run of cells with the first one's scale, until they turn out to be too short to pay.
  for (size_t runs = 0; first.is(Kind::decimal) && runs <= 4 + done / 8 && done + 32 < rows.size();
       ++runs, ++done) {
    const FixedScale fixed(first.scale(), mark);
    for (; done + 32 < rows.size(); ++done) {
      __builtin_prefetch(cells.index + size_t{rows[done + 32]} * cells.stride);
      __builtin_prefetch(cells.raw(rows[done + 16]).data());
      out[done] = fixed.parse_padded(unquoted(cells.raw(rows[done])));
      if (out[done].is(Kind::null)) break;
    }
    out[done] = read(rows[done]);
  }
  for (; done < rows.size(); ++done) {
    prefetch_ahead(cells, rows[done], rows);
    out[done] = read(rows[done]);
  }
}

Value value_of_tagged(std::string_view raw) {
  const auto tag = static_cast<uint8_t>(*(raw.data() + raw.size()));
  if (tag >= static_cast<uint8_t>(Tag::cell)) return Value::of_cell(raw, tag & 0x7F, 0);
  switch (static_cast<Tag>(tag)) {
    case Tag::null: return Value::null();
    case Tag::boolean: return Value::of_boolean(raw.starts_with('t'));
    case Tag::number: return Value::of_text(raw, Kind::spelled);
    case Tag::nested: return Value::of_text(raw, Kind::nested);
    case Tag::text_with_doubtful_mark: return Value::of_text(raw).with_doubtful_mark();
    case Tag::real: {
      double real = 0;
      fast_float::from_chars(raw.data(), raw.data() + raw.size(), real);
      if (const Value value = Value::of_real(real); value.is_number()) return value;
      break;
    }
    case Tag::moment:
      if (const Value value = as_moment(Value::of_text(raw)); value.is_moment()) return value;
      break;
    case Tag::cell_with_century:
      if (raw.size() < 3) break;
      return Value::of_cell(raw.substr(0, raw.size() - 3), raw[raw.size() - 3] & 0x7F,
                            load<int16_t>(&raw[raw.size() - 2]));
    default: break;
  }
  return Value::of_text(raw);
}

char* write_any_tagged(char* to, Value value) {
  to = value.has_chars() ? copy(to, value.chars()) : write_scalar(to, value);
  switch (value.kind()) {
    case Kind::boolean: return store(to, Tag::boolean);
    case Kind::decimal:
    case Kind::wide:
    case Kind::spelled: return store(to, Tag::number);
    case Kind::real: return store(to, Tag::real);
    case Kind::date:
    case Kind::time: return store(to, Tag::moment);
    case Kind::text: return store(to, text_tag(value));
    case Kind::nested: return store(to, Tag::nested);
    case Kind::cell: {
      const Style style = value.style();
      if (style.century_from == 0) return store(to, cell_tag(style));
      return store(store(store(to, style.pack()), style.century_from), Tag::cell_with_century);
    }
    default: return store(to, Tag::null);
  }
}

}  // namespace filter
