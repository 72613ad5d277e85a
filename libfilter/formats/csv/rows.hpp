#pragma once

// CSV, one row at a time. This is the definition of the format: the SIMD scanner takes only the blocks that
// it would read the same way.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/base/arena.hpp"

namespace filter {

struct CsvDialect {
  char delimiter = ',';
  char quote = '"';     // 0 for none
  char escape = 0;      // makes the next character literal
  bool padded = false;  // spaces after a delimiter belong to it
  std::string comment;  // a row that starts with this is none

  // Whether a quote's meaning can be told from its neighbours alone.
  bool is_standard() const { return quote == '"' && escape == 0 && !padded; }
};

struct CsvRow {
  enum class Flaw : uint8_t { none, unclosed_quote, text_after_quote };

  std::vector<std::string_view> cells;  // without quotes and escapes
  std::string_view text;                // with its line end
  bool quoted = false;                  // some cell was
  Flaw flaw = Flaw::none;

  // A comment, or nothing but separators and spaces.
  bool is_blank() const { return !quoted && filled_width() == 0; }

  // The number of cells up to the last that is not blank.
  size_t filled_width() const;
};

class CsvRows {
 public:
  // `text` starts outside quotes. If it is not `whole`, more may follow, and a row that could go on is not
  // returned.
  CsvRows(std::string_view text, const CsvDialect& dialect, bool whole, Arena& arena)
      : text_(text), dialect_(dialect), whole_(whole), arena_(arena) {}

  bool next(CsvRow& row);

  // The end of the last row returned.
  size_t position() const { return position_; }

 private:
  size_t take_quoted(size_t start, CsvRow& row);
  size_t take_unquoted(size_t start, CsvRow& row);
  size_t find_closing_quote(size_t start) const;
  size_t find_cell_end(size_t start) const;
  bool ends_cell(size_t at) const;
  std::string_view unescape(std::string_view text, char quote) const;

  std::string_view text_;
  const CsvDialect& dialect_;
  bool whole_;
  Arena& arena_;
  size_t position_ = 0;
};

// The size of a prefix made of whole rows, as long as can be found cheaply. `text` starts at a row.
size_t whole_csv_rows(std::string_view text, const CsvDialect& dialect);

}  // namespace filter
