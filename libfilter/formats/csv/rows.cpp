#include "libfilter/formats/csv/rows.hpp"

#include <algorithm>
#include <cstring>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/limits.hpp"
#include "libfilter/base/lines.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

constexpr size_t nowhere = std::string_view::npos;

// In TSV a quote that is never closed is just a character. This is how far to look before believing that.
constexpr size_t longest_quoted_tsv_cell = 16 << 20;

size_t find_last(std::string_view text, char byte) {
  const void* const found = text.empty() ? nullptr : memrchr(text.data(), byte, text.size());
  return found == nullptr ? nowhere : static_cast<size_t>(static_cast<const char*>(found) - text.data());
}

size_t read_whole_rows(std::string_view text, const CsvDialect& dialect) {
  Arena arena;
  CsvRows rows(text, dialect, false, arena);
  for (CsvRow row; rows.next(row);) arena.clear();
  return rows.position();
}

}  // namespace

size_t CsvRow::filled_width() const {
  size_t width = cells.size();
  while (width > 0 && trim(cells[width - 1]).empty()) --width;
  return width;
}

bool CsvRows::next(CsvRow& row) {
  if (position_ == text_.size()) return false;
  row.cells.clear();
  row.quoted = false;
  row.flaw = CsvRow::Flaw::none;

  size_t at = position_;
  if (!dialect_.comment.empty() && text_.substr(at).starts_with(dialect_.comment)) {
    at = std::min(text_.find_first_of("\r\n", at), text_.size());
  } else {
    while (true) {
      const bool opens = dialect_.quote != 0 && at < text_.size() && text_[at] == dialect_.quote;
      at = opens ? take_quoted(at, row) : take_unquoted(at, row);
      // A row past the limit need only tell that it is, and whether it is blank.
      if (row.cells.size() > limits::fields + 1) {
        if (!trim(row.cells.back()).empty()) row.cells[limits::fields] = row.cells.back();
        row.cells.pop_back();
      }
      if (at == text_.size() || text_[at] != dialect_.delimiter) break;
      ++at;
      while (dialect_.padded && at < text_.size() && text_[at] == ' ') ++at;
    }
  }
  if (!whole_ && (at == text_.size() || (at + 1 == text_.size() && text_[at] == '\r'))) return false;
  if (at < text_.size()) at += text_.substr(at, 2) == "\r\n" ? 2 : 1;
  row.text = text_.substr(position_, at - position_);
  position_ = at;
  return true;
}

// Each of the two adds a cell, and returns where it ends.
size_t CsvRows::take_quoted(size_t start, CsvRow& row) {
  const size_t close = find_closing_quote(start + 1);
  if (dialect_.delimiter == '\t') {
    const bool undecided = close == nowhere && !whole_ && text_.size() - start < longest_quoted_tsv_cell;
    if (undecided) return text_.size();
    if (close == nowhere || !ends_cell(close + 1)) return take_unquoted(start, row);
  }
  row.quoted = true;
  if (close == nowhere) {
    row.flaw = CsvRow::Flaw::unclosed_quote;
    row.cells.push_back(text_.substr(start));
    return text_.size();
  }
  row.cells.push_back(unescape(text_.substr(start + 1, close - start - 1), dialect_.quote));
  size_t end = close + 1;
  while (!ends_cell(end) && text_[end] == ' ') ++end;
  if (ends_cell(end)) return end;
  row.flaw = CsvRow::Flaw::text_after_quote;
  return find_cell_end(end);
}

size_t CsvRows::take_unquoted(size_t start, CsvRow& row) {
  const size_t end = find_cell_end(start);
  const std::string_view cell = text_.substr(start, end - start);
  row.cells.push_back(dialect_.escape == 0 ? cell : unescape(cell, 0));
  return end;
}

size_t CsvRows::find_closing_quote(size_t start) const {
  const auto quote = static_cast<uint8_t>(dialect_.quote);
  const auto escape = dialect_.escape == 0 ? quote : static_cast<uint8_t>(dialect_.escape);
  for (size_t at = start; at < text_.size(); at += 2) {
    at += find_byte(text_.substr(at), [=](auto byte) { return (byte == quote) | (byte == escape); });
    if (at == text_.size()) break;
    if (text_[at] == dialect_.quote && (at + 1 == text_.size() || text_[at + 1] != dialect_.quote)) return at;
  }
  return nowhere;
}

size_t CsvRows::find_cell_end(size_t start) const {
  const auto delimiter = static_cast<uint8_t>(dialect_.delimiter);
  const auto escape = dialect_.escape == 0 ? delimiter : static_cast<uint8_t>(dialect_.escape);
  for (size_t at = start; at < text_.size(); at += 2) {
    at += find_byte(text_.substr(at), [=](auto byte) {
      return (byte == delimiter) | (byte == '\n') | (byte == '\r') | (byte == escape);
    });
    if (ends_cell(at)) return at;
  }
  return text_.size();
}

bool CsvRows::ends_cell(size_t at) const {
  return at == text_.size() || text_[at] == dialect_.delimiter || is_line_end(text_[at]);
}

std::string_view CsvRows::unescape(std::string_view text, char quote) const {
  const auto is_prefix = [&](char c) { return c != 0 && (c == quote || c == dialect_.escape); };
  if (std::ranges::none_of(text, is_prefix)) return text;
  char* const start = arena_.allocate(text.size());
  char* to = start;
  for (size_t at = 0; at < text.size(); ++at) {
    // Before an ordinary character, as in C:\temp, the escape is a character like any other.
    const char next = at + 1 < text.size() ? text[at + 1] : 'x';
    if (is_prefix(text[at]) && (next == dialect_.quote || next == dialect_.escape ||
                                next == dialect_.delimiter || is_line_end(next)))
      ++at;
    *to++ = text[at];
  }
  return {start, static_cast<size_t>(to - start)};
}

size_t whole_csv_rows(std::string_view text, const CsvDialect& dialect) {
  const size_t lines = whole_lines(text);
  if (!dialect.is_standard() || !dialect.comment.empty()) {
    const auto has = [&](char byte) { return byte != 0 && text.find(byte) != nowhere; };
    return has(dialect.quote) || has(dialect.escape) ? read_whole_rows(text, dialect) : lines;
  }

  // Looking backwards, a run of quotes tells what state follows it. An even run changes nothing. An odd run
  // in the middle of a cell either closes it or is stray, so that what follows is outside quotes for certain.
  // Only an odd run at the start of a cell is in doubt, and then the rows are read on from the certain point.
  bool doubt = false;
  size_t certain = 0;
  for (size_t start = lines, last = 0; (last = find_last(text.substr(0, start), '"')) != nowhere;) {
    start = last;
    while (start > 0 && text[start - 1] == '"') --start;
    if ((last - start) % 2 == 1) continue;
    if (start > 0 && text[start - 1] != dialect.delimiter && !is_line_end(text[start - 1])) {
      certain = last + 1;
      break;
    }
    doubt = true;
  }
  if (!doubt) return lines;
  const size_t size = read_whole_rows(text.substr(certain), dialect);
  return size > 0 ? certain + size : certain > 0 ? read_whole_rows(text, dialect) : 0;
}

}  // namespace filter
