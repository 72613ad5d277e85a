#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/io/buffer.hpp"
#include "libfilter/record/json_text.hpp"
#include "libfilter/record/value.hpp"

namespace filter {

// What the bytes of a column's cells are. The numbers are part of the stream format.
enum class Encoding : uint8_t {
  csv,     // as in the file: a cell that starts with a quote is quoted, with inner quotes doubled
  json,    // one JSON value, or nothing where the record lacks the field
  tagged,  // the value's text; the byte after it is a Tag
};

// What a csv column's batch does with quotes, which tells a writer what it may copy unseen.
enum class Quoting : uint8_t { none, minimal, loose };

// The numbers are part of the stream format.
enum class Tag : uint8_t {
  null,
  boolean,
  number,
  real,
  moment,
  text,
  nested,
  cell_with_century,  // the text is followed by three bytes: the packed style and the century
  text_with_doubtful_mark,
  cell = 0x80,  // plus the packed style
};

// Where a column's cells are and how to read them. It points into buffers that its batch keeps alive.
//
// Cell `row` runs from index[row * stride] up to one byte before the next entry, index[row * stride + 1].
// That byte is the separator in CSV, so all the columns of a file share the scanner's one list of positions.
struct Cells {
  const char* data = nullptr;
  const uint32_t* index = nullptr;
  uint32_t stride = 0;
  Encoding encoding = Encoding::tagged;
  Quoting quoting = Quoting::none;
  char delimiter = 0;  // of the file that a csv column is from
  Style style;         // of csv cells and JSON strings

  // Only for rows that the batch has selected. `padding` bytes after the result can be read.
  std::string_view raw(uint32_t row) const {
    const uint32_t* const entry = index + size_t{row} * stride;
    return {data + entry[0], entry[1] - entry[0] - 1};
  }

  // The characters of these two have padding behind them, too.
  Value value(uint32_t row, Arena& arena) const;
  std::string_view text(uint32_t row, Arena& arena) const;

  // The values of `rows`, in a loop made for the encoding.
  void values(std::span<const uint32_t> rows, Value* out, Arena& arena) const;

  // The same as as_number() of each of those, without making them first.
  void numbers(std::span<const uint32_t> rows, Value* out, Arena& arena) const;

  // Whether each cell of `next` lies right behind this column's, so that one copy can take both.
  bool is_followed_by(const Cells& next) const {
    return next.index == index + 1 && next.data == data && next.stride == stride &&
           next.encoding == encoding && encoding != Encoding::json && next.delimiter == delimiter;
  }
};

struct Column {
  std::string name;
  Cells cells;
};

// Columns whose cells lie side by side.
struct CellRun {
  Cells first;
  uint32_t count;

  // Where each of a row's cells starts, and where the last ends.
  const uint32_t* entries(uint32_t row) const { return first.index + size_t{row} * first.stride; }
  // With the byte after each cell.
  size_t size(uint32_t row) const { return entries(row)[count] - entries(row)[0]; }

  // Returns the end.
  char* copy_row_padded(char* to, uint32_t row) const {
    const std::string_view cells(first.data + entries(row)[0], size(row));
    to = count > 2 ? copy_long_padded(to, cells) : copy_padded(to, cells);
    // What followed the run in its source may be a line end, and is now a place between two cells.
    if (first.encoding != Encoding::tagged) to[-1] = first.delimiter;
    return to;
  }
};

std::vector<CellRun> runs_of(std::span<const Column> columns);

// The stages of one tool hand each other columns that users never see. A NUL cannot come from a command line,
// so no expression names one by accident.
inline constexpr std::string_view hidden_prefix("\0hidden", 7);
inline bool is_hidden_field(std::string_view name) { return name.starts_with(hidden_prefix); }

// The text of a raw csv cell that starts with a quote.
std::string_view unquote_csv(std::string_view raw, Arena& arena);

// The other way. Needs room for twice the text, and two. Returns the end.
char* write_csv_quoted_padded(char* to, std::string_view text);

inline Sixteen needs_csv_quotes(Sixteen bytes, char delimiter) {
  return std::bit_cast<Sixteen>((bytes == static_cast<uint8_t>(delimiter)) | (bytes == '"') |
                                (bytes == '\n') | (bytes == '\r'));
}

// With quotes only if it needs them. Otherwise as above.
inline char* write_csv_padded(char* to, std::string_view text, char delimiter) {
  const bool plain = find_padded(text, [delimiter](Sixteen bytes) {
                       return needs_csv_quotes(bytes, delimiter);
                     }) >= text.size();
  return plain ? copy_padded(to, text) : write_csv_quoted_padded(to, text);
}

// The text of any raw csv cell.
inline std::string_view csv_text(std::string_view raw, Arena& arena) {
  if (raw.size() < 2 || raw[0] != '"') return raw;
  const std::string_view inside(raw.begin() + 1, raw.end() - 1);
  return find_padded(inside, [](Sixteen bytes) { return bytes == '"'; }) >= inside.size()
             ? inside
             : unquote_csv(raw, arena);
}

// `raw` must be followed by its tag.
Value value_of_tagged(std::string_view raw);

inline Value Cells::value(uint32_t row, Arena& arena) const {
  const std::string_view cell = raw(row);
  if (encoding == Encoding::csv) return Value::of_cell(csv_text(cell, arena), style);
  return encoding == Encoding::json ? value_of_json(cell, style, arena) : value_of_tagged(cell);
}

inline std::string_view Cells::text(uint32_t row, Arena& arena) const {
  const std::string_view cell = raw(row);
  if (encoding == Encoding::tagged && load<Tag>(cell.end()) != Tag::cell_with_century) return cell;
  return encoding == Encoding::csv ? csv_text(cell, arena) : text_of(value(row, arena), arena);
}

inline Tag text_tag(Value text) {
  return text.has_doubtful_mark() ? Tag::text_with_doubtful_mark : Tag::text;
}

// For a style without a century.
inline uint8_t cell_tag(Style style) { return style.pack() | static_cast<uint8_t>(Tag::cell); }

// The most bytes that write_tagged() writes.
inline size_t tagged_size(Value value) {
  return value.has_chars() ? value.chars().size() + 4 : longest_scalar + 1;
}

// Writes the text and the tag of a value that is no fault. Returns the end.
char* write_any_tagged(char* to, Value value);
[[gnu::always_inline]] inline char* write_tagged(char* to, Value value) {
  if (value.is(Kind::decimal)) return store(write_decimal(to, value.units(), value.scale()), Tag::number);
  if (value.is(Kind::text)) return store(copy(to, value.chars()), text_tag(value));
  return write_any_tagged(to, value);
}

// Quicker, for a value from a batch or an arena.
[[gnu::always_inline]] inline char* write_tagged_padded(char* to, Value value) {
  if (value.is(Kind::text)) return store(copy_padded(to, value.chars()), text_tag(value));
  if (value.is(Kind::cell) && value.style().century_from == 0)
    return store(copy_padded(to, value.chars()), cell_tag(value.style()));
  return write_tagged(to, value);
}

}  // namespace filter
