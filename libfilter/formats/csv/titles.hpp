#pragma once

// Tells a table from the titles above it and the totals under it. No row here is blank.

#include <span>
#include <string>
#include <string_view>

#include "libfilter/formats/csv/rows.hpp"

namespace filter {

// Whether a cell is a number or a date, in any spelling.
bool is_figure(std::string_view cell);

bool fits_under(const CsvRow& row, const CsvRow& header);

// The position of the header among the first rows of a file: 0, unless those before it cannot be one.
size_t find_header(std::span<const CsvRow> rows, bool ragged);

// A note if the first row of `table` does not look like its header; else "".
std::string doubt_header(std::span<const CsvRow> table);

// Whether a line starts like a row of totals.
bool looks_like_totals(std::string_view line, const CsvDialect& dialect);

}  // namespace filter
