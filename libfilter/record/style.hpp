#pragma once

#include <cstdint>

namespace filter {

// What a source's sample found in a column.
enum class Content : uint8_t {
  text,
  verbatim,       // --text: never compared, sorted or written as a number
  string,         // a JSON string: may be empty without being null
  plain_numbers,  // every sampled cell is plainly a number, so typed sinks write numbers
  numbers,        // mostly numbers, in any spelling
  dates,
};

enum class DecimalMark : uint8_t {
  open,         // 1.234 has decimals; 1,234 is ambiguous
  open_strict,  // both are ambiguous
  point,
  comma,
};

enum class DateOrder : uint8_t { open, day_first, month_first };

// How to read a cell. It travels with the cell, so that cells of different files can meet in one column.
struct Style {
  Content content = Content::text;
  DecimalMark mark = DecimalMark::open;
  DateOrder order = DateOrder::open;
  int16_t century_from = 0;  // the first year that two digits can mean; 0 if not given

  bool operator==(const Style&) const = default;

  // All but the century, in seven bits.
  uint8_t pack() const {
    return static_cast<uint8_t>(static_cast<int>(content) | static_cast<int>(mark) << 3 |
                                static_cast<int>(order) << 5);
  }
  static Style unpack(uint8_t bits, int16_t century_from) {
    return {static_cast<Content>(bits & 7), static_cast<DecimalMark>(bits >> 3 & 3),
            static_cast<DateOrder>(bits >> 5 & 3), century_from};
  }
};

}  // namespace filter
