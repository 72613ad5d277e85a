#include "libfilter/formats/csv/layout.hpp"

#include <algorithm>
#include <cstring>

#include "libfilter/base/limits.hpp"
#include "libfilter/base/lines.hpp"
#include "libfilter/formats/csv/titles.hpp"
#include "libfilter/formats/text_source.hpp"
#include "libfilter/record/reading.hpp"

namespace filter {
namespace {

// Enough rows to tell the delimiter and the titles by.
constexpr size_t most_rows = 200;

using Rows = std::vector<CsvRow>;

Rows first_rows(std::string_view sample, const CsvDialect& dialect, bool whole, Arena& arena) {
  Rows rows;
  CsvRows reader(sample, dialect, whole, arena);
  for (CsvRow row; rows.size() < most_rows && reader.next(row);) {
    if (!row.is_blank()) rows.push_back(row);
  }
  return rows;
}

// How well a delimiter explains the sample.
struct Fit {
  CsvDialect dialect;
  Rows rows;
  size_t header = 0;
  size_t misfits = 0;

  size_t width() const { return rows.empty() ? 0 : rows[header].cells.size(); }
  double share() const {
    return 1 - static_cast<double>(misfits) / static_cast<double>(rows.size() - header);
  }
  bool is_regular() const { return width() > 1 && header == 0 && misfits == 0; }
};

// With ", " between cells, a quote after the space opens a cell.
bool is_padded(const Rows& rows, char delimiter) {
  const auto spaced = [](const CsvRow& row) {
    return std::all_of(row.cells.begin() + 1, row.cells.end(),
                       [](auto cell) { return cell.empty() || cell[0] == ' '; });
  };
  const auto is_wide = [](const CsvRow& row) { return row.filled_width() > 1; };
  const auto first = std::ranges::find_if(rows, is_wide);
  if (delimiter == '\t' || delimiter == ' ' || first == rows.end()) return false;
  const auto has_spaced_quote = [](const CsvRow& row) {
    return std::any_of(row.cells.begin() + 1, row.cells.end(),
                       [](auto cell) { return cell.starts_with(" \""); });
  };
  // A quoted cell may hold a bare delimiter, so rows with one prove nothing against it.
  const auto agrees = [&](const CsvRow& row) { return spaced(row) || has_spaced_quote(row); };
  // Nor does a quoted cell that has no space before it.
  const auto is_tight_only_in_quotes = [&](const CsvRow& row) {
    auto tight = std::count_if(row.cells.begin() + 1, row.cells.end(),
                               [](auto cell) { return !cell.empty() && cell[0] != ' '; });
    for (size_t at = 1; at < row.text.size(); ++at)
      tight -= row.text[at] == '"' && row.text[at - 1] == delimiter ? 1 : 0;
    return tight <= 0;
  };
  const auto is_no_proof = [&](const CsvRow& row) { return agrees(row) || is_tight_only_in_quotes(row); };
  return std::all_of(first + 1, rows.end(), is_no_proof) &&
         (agrees(*first) || std::ranges::any_of(rows, has_spaced_quote));
}

Fit try_delimiter(char delimiter, std::string_view sample, bool whole, const CsvOptions& options,
                  Arena& arena) {
  Fit fit;
  fit.dialect = {delimiter, options.quote.value_or('"'), options.escape, false, options.comment};
  fit.rows = first_rows(sample, fit.dialect, whole, arena);
  if (fit.rows.empty()) return fit;

  const auto in_apostrophes = [](std::string_view cell) {
    return cell.size() > 1 && cell.front() == '\'' && cell.back() == '\'';
  };
  if (!options.quote && std::ranges::all_of(fit.rows[0].cells, in_apostrophes)) fit.dialect.quote = '\'';
  fit.dialect.padded = is_padded(fit.rows, delimiter);
  if (!fit.dialect.is_standard()) fit.rows = first_rows(sample, fit.dialect, whole, arena);
  if (fit.rows.empty()) return fit;

  if (options.header && options.find_titles) fit.header = find_header(fit.rows, options.ragged);
  for (size_t i = fit.header; i < fit.rows.size(); ++i)
    fit.misfits += fits_under(fit.rows[i], fit.rows[fit.header]) ? 0 : 1;
  return fit;
}

// `a` has the more likely delimiter to begin with: a comma is the likeliest to turn up inside cells.
bool is_better(const Fit& a, const Fit& b, size_t names) {
  if (a.width() < 2 || b.width() < 2) return b.width() < 2;
  if ((a.width() == names) != (b.width() == names)) return a.width() == names;
  if (a.is_regular() != b.is_regular()) return a.is_regular();
  // The wrong delimiter makes titles of the real header, and a header of the first record that it splits.
  if (a.header < b.header && a.share() > 0.5) return true;
  if (a.share() != b.share()) return a.share() > b.share();
  if (a.header != b.header) return a.header < b.header;
  // Decimal commas split a row into at most one more cell than it has.
  return a.dialect.delimiter == '\t' || b.width() <= a.width() + (b.dialect.delimiter == ',' ? 1 : 0);
}

Fit choose_delimiter(std::string_view sample, bool whole, std::string_view file_name,
                     const CsvOptions& options, Arena& arena) {
  std::optional<Fit> best;
  for (const char delimiter : {'\t', ';', '|', ','}) {
    if (sample.substr(0, 256 << 10).find(delimiter) == std::string_view::npos) continue;
    Fit fit = try_delimiter(delimiter, sample, whole, options, arena);
    if (!best || !is_better(*best, fit, options.names.size())) best = std::move(fit);
  }
  const bool tsv = folded(file_name).find(".tsv") != std::string::npos;
  const bool doubtful =
      best && best->header > 0 && (best->share() <= 0.5 || (tsv && best->dialect.delimiter != '\t'));
  if (best && best->width() > 1 && !doubtful && options.names.size() != 1) return std::move(*best);

  // One column. Its commas are decimal marks if they are only ever in numbers.
  Fit column = try_delimiter(tsv ? '\t' : ';', sample, whole, options, arena);
  const auto has_comma = [](const CsvRow& row) {
    return !row.quoted && row.text.find(',') != std::string_view::npos;
  };
  const auto has_other_comma = [&](const CsvRow& row) { return has_comma(row) && !is_figure(row.cells[0]); };
  if (tsv ||
      (std::ranges::any_of(column.rows, has_comma) && std::ranges::none_of(column.rows, has_other_comma)))
    return column;
  return try_delimiter(',', sample, whole, options, arena);
}

// Excel's way to name the delimiter, on a line of its own. Returns the size of that line.
size_t read_separator_line(std::string_view sample, std::optional<char>& delimiter) {
  const size_t size = next_line(sample, 0);
  std::string_view line = without_line_end(sample.substr(0, size));
  if (line.size() == 7 && line.front() == '"' && line.back() == '"') line = line.substr(1, 5);
  if (line.size() != 5 || !is_ascii(line) || folded(line.substr(0, 4)) != "sep=") return 0;
  if (!delimiter) delimiter = line[4];
  return size;
}

void check_header(const CsvRow& header, std::string_view sample) {
  const auto refuse = [&](const std::string& message) {
    throw Error(ErrorClass::parse, message, {"", count_line_ends({sample.begin(), header.text.begin()})});
  };
  if (header.text.starts_with("PK\3\4"))
    refuse("this is a zip archive or an Excel workbook; unzip it, or save it as CSV");
  if (!is_valid_utf8(header.text)) refuse(describe_bad_encoding(header.text));
  if (header.text.find('\0') != std::string_view::npos)
    refuse("the header holds NUL bytes; if the file is text, try --encoding utf-16le");
  if (header.text.starts_with("<?xml")) refuse("this is XML; xmlsrc reads it");
  if (header.text.starts_with("{\"") || header.text.starts_with("[{"))
    refuse("this is JSON; jsonsrc reads it");
  if (header.flaw != CsvRow::Flaw::none) refuse(describe_flaw(header));
  if (header.cells.size() > limits::fields)
    refuse(fmt::format("the header has over {} fields, which is the limit", limits::fields));
}

// `line` has its line end.
bool is_repeated(std::string_view line, std::string_view rows) {
  const auto follows = [&](std::string_view before) {
    const std::string wanted = fmt::format("{}{}", before, line);
    return memmem(rows.data(), rows.size(), wanted.data(), wanted.size()) != nullptr;
  };
  return follows("\n") || follows("\xEF\xBB\xBF");
}

// The cells of the header, short of any at its end that have no name and no values.
size_t count_columns(const Fit& fit, std::string_view sample, bool whole, bool header) {
  const CsvRow& first = fit.rows[fit.header];
  size_t width = std::max<size_t>(first.filled_width(), 1);
  if (!header || width == first.cells.size()) return first.cells.size();
  Arena arena;
  CsvRows rest({first.text.end(), sample.end()}, fit.dialect, whole, arena);
  for (CsvRow row; width < first.cells.size() && rest.next(row);) width = std::max(width, row.filled_width());
  return std::min(width, first.cells.size());
}

}  // namespace

std::optional<CsvLayout> find_csv_layout(std::string_view sample, bool whole, std::string_view file_name,
                                         const CsvOptions& options) {
  Arena arena;
  CsvLayout layout;
  std::optional<char> delimiter = options.delimiter;
  layout.preamble_size = read_separator_line(sample, delimiter);
  const std::string_view table = sample.substr(layout.preamble_size);
  const Fit fit = delimiter ? try_delimiter(*delimiter, table, whole, options, arena)
                            : choose_delimiter(table, whole, file_name, options, arena);
  layout.dialect = fit.dialect;
  layout.names = options.names;
  if (!whole && fit.rows.size() < (options.header ? 2 : 1)) return std::nullopt;
  if (fit.rows.empty()) {
    layout.cells_per_row = layout.names.size();
    return layout;
  }

  const CsvRow& first = fit.rows[fit.header];
  if (options.names.empty()) layout.names.resize(count_columns(fit, table, whole, options.header));
  if (options.header) {
    for (size_t i = 0; i <= fit.header; ++i) {
      if (i == fit.header || !is_valid_utf8(fit.rows[i].text)) check_header(fit.rows[i], sample);
    }
    std::copy_n(first.cells.begin(), layout.names.size(), layout.names.begin());
    layout.preamble_size = static_cast<size_t>(first.text.end() - sample.begin());
    if (fit.header > 0) {
      layout.notes.push_back(fmt::format(
          "passed over {} title line{} above the header, from {}; --skip-lines N says how many there are",
          fit.header, fit.header == 1 ? "" : "s", in_quotes(without_line_end(fit.rows[0].text))));
    }
    if (std::string doubt = doubt_header(std::span(fit.rows).subspan(fit.header)); !doubt.empty())
      layout.notes.push_back(std::move(doubt));
    if (layout.names.size() > 1 && is_repeated(first.text, sample.substr(layout.preamble_size)))
      layout.notes.emplace_back(
          "the header comes again as a record; if files were joined, name each of them instead");
  }
  make_names_distinct(layout.names);
  layout.cells_per_row =
      std::max(layout.names.size(),
               fit.rows.back().filled_width() <= layout.names.size() ? fit.rows.back().cells.size() : 0);
  return layout;
}

std::string describe_flaw(const CsvRow& row) {
  const std::string text = in_quotes(without_line_end(row.text));
  if (row.flaw == CsvRow::Flaw::unclosed_quote) {
    return fmt::format(
        "a quote is never closed in {}; close it, or give --quote none if quotes mean nothing here", text);
  }
  return fmt::format(
      "text follows a closing quote in {}; double the quotes inside a cell, or give --escape '\\' if they "
      "are escaped",
      text);
}

}  // namespace filter
