#include "libfilter/formats/csv/titles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "libfilter/base/lines.hpp"
#include "libfilter/record/dates.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

using Rows = std::span<const CsvRow>;

constexpr size_t most_titles = 50;

bool is_filled(std::string_view cell) { return !trim(cell).empty(); }

size_t filled_cells(const CsvRow& row) {
  return static_cast<size_t>(std::ranges::count_if(row.cells, is_filled));
}

// Names are words, except for columns that are named after years or days.
bool could_be_header(const CsvRow& row) {
  const auto is_value = [](std::string_view cell) {
    cell = trim(cell);
    const bool year = cell.size() == 4 && (cell.starts_with("19") || cell.starts_with("20"));
    return is_figure(cell) && !year && !scan_date(cell);
  };
  return row.flaw == CsvRow::Flaw::none && !is_figure(row.cells[0]) &&
         std::ranges::none_of(row.cells, is_value);
}

// Whether the first few rows have figures in a column, and nothing else.
bool holds_figures(Rows rows, size_t column) {
  bool any = false;
  for (const CsvRow& row : rows.first(std::min<size_t>(rows.size(), 10))) {
    const std::string_view cell = column < row.cells.size() ? trim(row.cells[column]) : "";
    if (cell.empty() || is_missing_marker(cell)) continue;
    if (!is_figure(cell)) return false;
    any = true;
  }
  return any;
}

// The surest sign of a header: a word above a column of figures.
bool names_figures(Rows table) {
  if (!could_be_header(table[0])) return false;
  for (size_t i = 0; i < table[0].cells.size(); ++i) {
    const std::string_view cell = trim(table[0].cells[i]);
    if (!cell.empty() && !is_figure(cell) && !is_missing_marker(cell) && holds_figures(table.subspan(1), i))
      return true;
  }
  return false;
}

bool has_blank_line_above(Rows rows, size_t position) {
  return rows[position - 1].text.end() != rows[position].text.begin();
}

// Whether rows that fill fewer cells than the table at `header` are titles, rather than the start of the
// data.
bool are_titles(Rows rows, size_t header, bool ragged) {
  const Rows titles = rows.first(header);
  const Rows table = rows.subspan(header);
  const CsvRow& first = rows[0];
  const size_t width = table[0].filled_width();
  const bool apart = has_blank_line_above(rows, header);
  const bool named = names_figures(table);
  const auto fitting = static_cast<size_t>(
      std::ranges::count_if(table, [&](const CsvRow& row) { return fits_under(row, table[0]); }));
  if (2 * fitting <= table.size()) return false;

  if (std::ranges::all_of(titles, [](const CsvRow& row) { return filled_cells(row) == 1; })) {
    if (apart || named) return true;
    // With text alone to go by, "name" over "Smith, Ann" is one column, and ",,n" a header that lacks names.
    const bool prose = width == 2 && table[0].text.find(", ") != std::string_view::npos &&
                       trim(first.cells[0]).find(' ') == std::string_view::npos;
    return !prose && is_filled(first.cells[0]) && fitting > header;
  }
  if (ragged && !apart) return false;
  const bool labelled = trim(first.cells[0]).ends_with(':');
  const bool set_off = apart || labelled || !could_be_header(first) || first.cells[0].starts_with('#');
  // A spreadsheet pads its titles with separators, but a header may merely lack some names.
  const bool sure = named && (set_off || is_filled(first.cells[0]));
  if (first.cells.size() >= width && !sure && filled_cells(first) > width / 2) return false;
  if (fitting > header)
    return set_off || named || first.text.find_first_of("0123456789:") != std::string_view::npos;
  // More titles than records, as in the statement of a quiet month. They must not be a table themselves.
  return named && set_off && (labelled || !names_figures(titles));
}

}  // namespace

bool is_figure(std::string_view cell) {
  Arena arena;
  const NumberReadings number = parse_number(trim(cell), arena);
  return number.by_point.is_number() || number.by_comma.is_number() || scan_date(trim(cell));
}

bool fits_under(const CsvRow& row, const CsvRow& header) {
  return row.flaw == CsvRow::Flaw::none && row.cells.size() >= header.filled_width() &&
         row.filled_width() <= header.cells.size();
}

size_t find_header(std::span<const CsvRow> rows, bool ragged) {
  size_t fullest = 0;
  for (size_t header = 1; header + 1 < rows.size() && header <= most_titles; ++header) {
    fullest = std::max(fullest, filled_cells(rows[header - 1]));
    const CsvRow& row = rows[header];
    if (filled_cells(row) <= fullest || !could_be_header(row) || !fits_under(rows[header + 1], row)) continue;
    // A padded title, such as "From,2024,,", is told by the fuller row under it.
    const CsvRow& next = rows[header + 1];
    const bool is_title =
        filled_cells(next) > filled_cells(row) &&
        (2 * filled_cells(row) <= filled_cells(next) || names_figures(rows.subspan(header + 1)));
    if (!is_title && are_titles(rows, header, ragged)) return header;
  }
  return 0;
}

std::string doubt_header(std::span<const CsvRow> table) {
  const CsvRow& header = table[0];
  const std::span<const std::string_view> names = std::span(header.cells).first(header.filled_width());
  if (names.empty()) return "";
  if (std::ranges::all_of(names, is_figure))
    return "the header is all numbers; if it is a record, give --no-header or --names";
  if (table.size() < 2) return "";

  bool has_value = false;
  bool has_name = false;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!holds_figures(table.subspan(1), i)) continue;
    const std::string_view name = trim(names[i]);
    const bool is_value =
        scan_date(name) ? i == 0 : is_figure(name) && name.find_first_of(".,-") != std::string_view::npos;
    has_value = has_value || is_value;
    has_name = has_name || (!name.empty() && !is_figure(name));
  }
  if (has_value && !has_name)
    return "the header looks like a record; if it is one, give --no-header or --names";

  const bool like_title = header.text.starts_with('#') || !could_be_header(header) ||
                          filled_cells(header) < filled_cells(table[1]) ||
                          header.text.find(", ") != std::string_view::npos;
  if (like_title && table.size() > 3 && names_figures(table.subspan(1))) {
    return fmt::format("the first record, {}, looks like a header; if it is one, give --skip-lines",
                       in_quotes(without_line_end(table[1].text)));
  }
  return "";
}

bool looks_like_totals(std::string_view line, const CsvDialect& dialect) {
  static constexpr std::array<std::string_view, 16> words = {
      "total",  "totals",          "grand total",    "subtotal",
      "sum",    "closing balance", "ending balance", "summe",
      "gesamt", "gesamtsumme",     "gesamtergebnis", "endsaldo",
      "totale", "totaal",          "total général",  "合計"};
  Arena arena;
  CsvRow row;
  if (!CsvRows(line, dialect, true, arena).next(row)) return false;
  const auto label = std::ranges::find_if(row.cells, is_filled);
  if (label == row.cells.end() || std::none_of(label + 1, row.cells.end(), is_figure)) return false;
  const std::string text = folded(trim(*label));
  const bool has_gaps = filled_cells(row) < row.filled_width();
  return std::ranges::any_of(words, [&](std::string_view word) {
    if (!text.starts_with(word)) return false;
    // "Total due" among empty cells, or "Total (3 rows)", but not "Total Recall".
    const std::string_view rest = std::string_view(text).substr(word.size());
    return rest.empty() || rest[0] == ':' || (rest[0] == ' ' && (has_gaps || !is_letter(rest[1])));
  });
}

}  // namespace filter
