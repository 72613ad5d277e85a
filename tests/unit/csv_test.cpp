#include <set>

#include "libfilter/formats/csv/parser.hpp"
#include "tests/unit/property.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

std::string in_csv_quotes(std::string_view text) {
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

// A well-formed file, and what is true of it.
struct Sample {
  char delimiter = ',';
  size_t width = 0;
  std::string text;
  Table table;
  Quoting quoting = Quoting::none;
};

// The long piece moves the others across the borders of the 64-byte chunks, and makes cells that span them.
Sample any_sample() {
  Sample sample = {.delimiter = any_of<char>({',', ';', '\t'}), .width = 1 + any_below(4)};
  const auto line_end = any_of<std::string>({"\n", "\r\n", "\r"});
  const std::string specials = {sample.delimiter, '"', '\n', '\r'};
  std::vector<std::string> pieces = {"a", "é", " ", std::string(29, 'x')};
  if (any_below(4) > 0) pieces.insert(pieces.end(), {{sample.delimiter}, "\"", "\n", "\r\n"});
  const bool eager = any_below(2) == 1;

  for (size_t rows = 1 + any_below(6); rows > 0; --rows) {
    Row& row = sample.table.emplace_back();
    for (size_t i = 0; i < sample.width; ++i) {
      // A blank row would be no record.
      const std::string& cell = row.emplace_back(any_text(pieces, 5) + (i == 0 ? "k" : ""));
      const bool needed = cell.find_first_of(specials) != std::string::npos;
      const bool quoted = needed || (eager && any_below(4) == 0);
      if (quoted) sample.quoting = std::max(sample.quoting, needed ? Quoting::minimal : Quoting::loose);
      sample.text += quoted ? in_csv_quotes(cell) : cell;
      sample.text += i + 1 < sample.width ? std::string{sample.delimiter} : line_end;
    }
  }
  return sample;
}

CsvParser parser_for(char delimiter, size_t width) {
  CsvLayout layout;
  layout.dialect.delimiter = delimiter;
  layout.cells_per_row = width;
  for (size_t i = 0; i < width; ++i) layout.names.push_back("c" + std::to_string(i));
  return {layout, false};
}

std::vector<uint64_t> lines_of(const Batch& batch) {
  std::vector<uint64_t> lines;
  lines.reserve(batch.rows.size());
  for (const uint32_t row : batch.rows) lines.push_back(batch.origin.packed(row));
  return lines;
}

// Returns the batch of each scanner that takes the block, having compared it with the row reader's.
std::vector<Batch> scan_with_each_kernel(const CsvParser& parser, const Block& block) {
  Batch by_rows;
  const size_t lines = parser.parse_by_rows(block, by_rows, [] {});
  std::vector<Batch> batches;
  for (const Kernels* const* kernels = runnable_kernels(); *kernels != nullptr; ++kernels) {
    Batch scanned;
    const std::optional<size_t> scanned_lines = parser.parse_by_scan(block, **kernels, scanned);
    if (!scanned_lines) continue;
    require_equal(by_rows.rejects.size(), 0U, "bad rows in a block that the scanner took");
    require_equal(table_of(scanned), table_of(by_rows), "cells");
    require_equal(lines_of(scanned), lines_of(by_rows), "the records' lines");
    require_equal(*scanned_lines, lines, "the block's lines");
    batches.push_back(std::move(scanned));
  }
  return batches;
}

TEST(CsvScanner, TakesEveryWellFormedBlockAndKnowsItsQuoting) {
  size_t kernel_count = 0;
  while (runnable_kernels()[kernel_count] != nullptr) ++kernel_count;
  check_property(1500, [&] {
    const Sample sample = any_sample();
    const auto batches =
        scan_with_each_kernel(parser_for(sample.delimiter, sample.width), block_of(sample.text));
    require_equal(batches.size(), kernel_count, "scanners that took the block");
    for (const Batch& batch : batches) {
      require_equal(table_of(batch), sample.table, "cells");
      require_equal(batch.columns[0].cells.quoting, sample.quoting, "quoting");
    }
  });
}

TEST(CsvScanner, TakesADamagedBlockOnlyIfTheRowReaderAgrees) {
  check_property(1500, [] {
    Sample sample = any_sample();
    const std::string damage = any_text({"\"", {sample.delimiter}, "\n", "\r", " ", "\xFF"}, 2);
    sample.text.replace(any_below(sample.text.size()), any_below(3), damage);
    scan_with_each_kernel(parser_for(sample.delimiter, sample.width), block_of(sample.text));
  });
}

TEST(CsvScanner, CarriesEachStateAcrossTheBordersOfChunksAndStrips) {
  const CsvParser parser = parser_for(',', 2);
  const std::vector<std::pair<std::string, std::optional<Quoting>>> cells = {
      {"b", Quoting::none},
      {R"("")", Quoting::loose},
      {R"("b")", Quoting::loose},
      {R"("""")", Quoting::minimal},
      {R"("b""c")", Quoting::minimal},
      {R"("b,")", Quoting::minimal},
      {"\"\r\n\"", Quoting::minimal},
      {R"(b"c")", std::nullopt},
      {R"("b"c)", std::nullopt},
      {R"("b)", std::nullopt},
      {"語", Quoting::none},
      {"\xE8\xAA", std::nullopt},
      {"\xE8\xAA" + std::string(64, 'b') + "\x9E", std::nullopt},
      {'"' + std::string(9000, 'b') + '"', Quoting::loose},
      {"\"," + std::string(9000, 'b') + '"', Quoting::minimal}};
  for (const auto& [cell, quoting] : cells) {
    for (size_t lead = 1; lead < 4100; lead += lead == 135 ? 3880 : 1) {
      SCOPED_TRACE(cell.substr(0, 9) + " after " + std::to_string(lead));
      const auto batches =
          scan_with_each_kernel(parser, block_of(std::string(lead, 'a') + "," + cell + "\n"));
      ASSERT_EQ(batches.empty(), !quoting);
      for (const Batch& batch : batches) ASSERT_EQ(batch.columns[1].cells.quoting, quoting);
    }
  }
}

// Where each row of a file with commas ends, found a byte at a time.
std::vector<size_t> row_ends(std::string_view text) {
  enum class State { cell_start, bare, quoted, after_quote } state = State::cell_start;
  std::vector<size_t> ends = {0};
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (state == State::quoted) {
      if (c == '"') state = State::after_quote;
    } else if (c == '"' && state != State::bare) {
      state = State::quoted;
    } else {
      state = c == ',' || is_line_end(c) ? State::cell_start : State::bare;
      if (c == '\n' || (c == '\r' && at + 1 < text.size() && text[at + 1] != '\n')) ends.push_back(at + 1);
    }
  }
  return ends;
}

TEST(WholeCsvRows, EndsWhereTheLastWholeRowDoesAtEveryCut) {
  check_property(1000, [] {
    const std::string text = any_text({"a", ",", "\"", "\"\"", ",\"", "\n", "\r", "\r\n", " "}, 30);
    for (size_t cut = 0; cut <= text.size(); ++cut) {
      const std::string prefix = text.substr(0, cut);
      require_equal(whole_csv_rows(block_of(prefix).text, {}), row_ends(prefix).back(),
                    "whole rows of " + testing::PrintToString(prefix));
    }
  });
}

TEST(WholeCsvRows, AgreesWithTheRowReaderInEveryDialect) {
  const std::vector<CsvDialect> dialects = {{.delimiter = '\t'}, {.quote = '\''},  {.quote = 0},
                                            {.escape = '\\'},    {.padded = true}, {.comment = "#"}};
  check_property(1500, [&] {
    const CsvDialect dialect = any_of(dialects);
    const std::string text =
        any_text({"a", {dialect.delimiter}, "\"", "\"", "'", "\\", "#", "\n", "\r\n", " "}, 25) + "\n";
    Arena arena;
    CsvRows rows(text, dialect, true, arena);
    std::set<size_t> ends = {0};
    for (CsvRow row; rows.next(row);) ends.insert(rows.position());
    for (size_t cut = 0; cut <= text.size(); ++cut) {
      const std::string prefix = text.substr(0, cut);
      require_equal(ends.contains(whole_csv_rows(block_of(prefix).text, dialect)), true,
                    "a row ends at the cut in " + testing::PrintToString(prefix));
    }
  });
}

}  // namespace
}  // namespace filter
