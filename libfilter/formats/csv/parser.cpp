#include "libfilter/formats/csv/parser.hpp"

#include "libfilter/base/limits.hpp"
#include "libfilter/base/lines.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/formats/csv/titles.hpp"
#include "libfilter/record/builder.hpp"

namespace filter {

CsvParser::CsvParser(CsvLayout layout, bool ragged)
    : layout(std::move(layout)), styles(this->layout.names.size() + 1), ragged_(ragged) {}

size_t CsvParser::cut(Block& block, Turn& turn) {
  for (const std::string& text : std::exchange(layout.notes, {})) turn.note(text);
  const size_t size = block.last ? block.text.size() : whole_csv_rows(block.text, layout.dialect);
  if (name_for_totals.empty()) return size;

  const std::string_view tail = block.text.substr(0, size).substr(size - std::min<size_t>(size, 4096));
  const std::string_view line = tail.substr(without_last_lines(tail, 1));
  if (!trim(line).empty()) last_line_ = line;
  if (block.last && looks_like_totals(last_line_, layout.dialect)) {
    turn.note(fmt::format("{}: the last row looks like totals; --skip-last 1 leaves it out",
                          printable(name_for_totals)));
  }
  return size;
}

size_t CsvParser::parse(const Block& block, Batch& batch, const std::function<void()>& flush) const {
  const std::optional<size_t> scanned = parse_by_scan(block, kernels(), batch);
  const size_t lines = scanned ? *scanned : parse_by_rows(block, batch, [&] {
    finish(batch);
    flush();
  });
  finish(batch);
  return lines;
}

void CsvParser::finish(Batch& batch) const {
  if (batch.rows.empty()) batch.conform(layout.names);
  if (!all_fields.empty()) batch.conform(all_fields);
  batch.fields_known = !all_fields.empty();
}

std::optional<size_t> CsvParser::parse_by_scan(const Block& block, const Kernels& kernels,
                                               Batch& batch) const {
  const std::string_view text = block.text;
  if (!layout.dialect.is_standard() || layout.names.empty() || text.empty() || !is_line_end(text.back()))
    return std::nullopt;

  // A large sample would leave the pool with buffers that no block fits.
  const auto allocate =
      block.buffer || text.size() < huge_page / 4 ? Buffer::allocate : Buffer::allocate_private;
  const BufferPtr positions = allocate((text.size() + 65) * sizeof(uint32_t));
  auto* const index = reinterpret_cast<uint32_t*>(positions->data());
  index[0] = 0;
  const BufferPtr foreign = Buffer::allocate(text.size());
  const CsvScan scan =
      kernels.scan_csv(text.data(), text.size(), layout.dialect.delimiter, index + 1, foreign->data());

  // With CRLF, the scanner sees one more cell in each row: the empty one between the two bytes.
  const size_t end_size = text.ends_with("\r\n") ? 2 : 1;
  const size_t stride = layout.cells_per_row + end_size - 1;
  const size_t rows = scan.separators / stride;
  if (!scan.regular || scan.separators != rows * stride || scan.line_ends != rows * end_size ||
      !rows_are_regular(text.data(), index, rows, stride) ||
      !is_valid_utf8({foreign->data(), scan.foreign_size})) {
    return std::nullopt;
  }

  const Quoting quoting = !scan.has_quotes       ? Quoting::none
                          : scan.needless_quotes ? Quoting::loose
                                                 : Quoting::minimal;
  batch.columns.reserve(layout.names.size());
  for (size_t i = 0; i < layout.names.size(); ++i) {
    batch.columns.push_back({layout.names[i],
                             {text.data(), index + i, static_cast<uint32_t>(stride), Encoding::csv, quoting,
                              layout.dialect.delimiter, styles[i]}});
  }
  batch.buffers = {block.buffer, positions};
  batch.select_all(static_cast<uint32_t>(rows));
  if (!scan.quoted_line_ends) return rows;

  size_t line = 0;
  for (const uint32_t* row = index; row != index + rows * stride; row += stride) {
    batch.origin.of_row.push_back(line);
    line += count_line_ends(text.substr(row[0], row[stride] - row[0]));
  }
  return line;
}

// The counts of separators and line ends are right, so if each row ends in a line end, none has one
// elsewhere.
bool CsvParser::rows_are_regular(const char* text, const uint32_t* index, size_t rows, size_t stride) const {
  const bool crlf = stride > layout.cells_per_row;
  const size_t width = layout.names.size();
  const char delimiter = layout.dialect.delimiter;
  const std::string& comment = layout.dialect.comment;
  const char comment_start = comment.empty() ? delimiter : comment[0];
  for (const uint32_t* row = index; row != index + rows * stride; row += stride) {
    const char* const end = text + row[stride];
    __builtin_prefetch(end + 2048);
    if (crlf ? end[-1] != '\n' || end[-2] != '\r' : !is_line_end(end[-1])) return false;
    // The cells after the last name must be empty.
    if (row[stride] - row[width] != stride - width) return false;

    const char first = text[row[0]];
    if (static_cast<signed char>(first) > ' ' && first != delimiter && first != comment_start) continue;
    if (!comment.empty() && std::string_view(text + row[0], end).starts_with(comment)) return false;
    size_t cell = 0;
    while (cell < width && trim({text + row[cell], text + row[cell + 1] - 1}).empty()) ++cell;
    if (cell == width) return false;
  }
  return true;
}

std::string CsvParser::find_fault(const CsvRow& row, bool check_encoding) const {
  if (check_encoding && !is_valid_utf8(row.text)) return describe_bad_encoding(row.text);
  if (row.flaw != CsvRow::Flaw::none) return describe_flaw(row);
  const size_t width = layout.names.size();
  if (row.cells.size() > limits::fields)
    return fmt::format("the row has over {} cells, which is the limit", limits::fields);
  if (ragged_ || row.cells.size() == width || (row.cells.size() > width && row.filled_width() <= width))
    return "";
  return fmt::format(
      "the row has {} cell{} where {} {} expected, in {}; mend it, or give --ragged to take such rows (or "
      "-d, --skip-lines or --skip-last, if the file is laid out otherwise)",
      row.cells.size(), row.cells.size() == 1 ? "" : "s", width, width == 1 ? "is" : "are",
      in_quotes(without_line_end(row.text)));
}

size_t CsvParser::parse_by_rows(const Block& block, Batch& batch, const std::function<void()>& flush) const {
  const bool check_encoding = !is_valid_utf8(block.text);
  const size_t width = layout.names.size();
  Arena arena;
  RecordIndexer records;
  // The cells are written out as plain CSV, so that later stages see no difference between the two ways.
  Bytes cells(block.text.size());
  const char delimiter = layout.dialect.delimiter;
  const auto add = [&](std::string_view name, std::string_view text) {
    const auto begin = static_cast<uint32_t>(cells.size());
    char* const to = cells.reserve(2 * text.size() + 3);
    cells.advance_to(store(write_csv_padded(to, text, delimiter), delimiter));
    records.add(name, begin, static_cast<uint32_t>(cells.size() - 1));
  };
  const auto finish_batch = [&] {
    check_batch_size(cells.size());
    batch.buffers = {cells.buffer()};
    records.finish(batch,
                   {.data = cells.data(),
                    .encoding = Encoding::csv,
                    .quoting = Quoting::minimal,
                    .delimiter = layout.dialect.delimiter},
                   0);
    for (size_t i = 0; i < batch.columns.size(); ++i)
      batch.columns[i].cells.style = styles[std::min(i, width)];
  };
  CsvRows rows(block.text, layout.dialect, true, arena);
  size_t line = 0;
  for (CsvRow row; rows.next(row);
       line += row.quoted || layout.dialect.escape != 0 ? count_line_ends(row.text) : 1) {
    if (row.is_blank()) continue;
    if (const std::string fault = find_fault(row, check_encoding); !fault.empty()) {
      // With a quote astray, nothing tells how many records these lines hold, or where the next begins.
      const size_t lines = row.flaw == CsvRow::Flaw::none ? 1 : count_line_ends(row.text);
      reject_text(batch, records.records(), line, row.text,
                  lines > 1 ? fmt::format("{} (it takes in {} lines, so it cannot be skipped)", fault, lines)
                            : fault);
      batch.rejects.back().skippable = lines <= 1;
      continue;
    }
    row.cells.resize(row.cells.size() > width ? std::max(width, row.filled_width()) : width,
                     row.text.substr(0, 0));
    for (size_t i = 0; i < width; ++i) add(layout.names[i], row.cells[i]);
    for (size_t i = width; i < row.cells.size(); ++i) add(fmt::format("c{}", i + 1), row.cells[i]);
    records.end_record(line);
    if (records.is_sparse()) {
      finish_batch();
      flush();
      cells = Bytes();
    }
  }
  finish_batch();
  return line;
}

}  // namespace filter
