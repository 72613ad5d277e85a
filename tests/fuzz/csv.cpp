// The first line holds switches, and the rest is a CSV file.

#include "libfilter/formats/csv/csv_source.hpp"
#include "libfilter/formats/csv/parser.hpp"
#include "tests/fuzz/harness.hpp"

namespace filter {
namespace {

CsvOptions options_of(const Switches& switches) {
  CsvOptions options;
  if (switches.has('d')) options.delimiter = ';';
  if (switches.has('q')) options.quote = '\'';
  if (switches.has('Q')) options.quote = '\0';
  if (switches.has('e')) options.escape = '\\';
  if (switches.has('c')) options.comment = "#";
  if (switches.has('N')) options.names = {"a", "b"};
  if (switches.has('y')) options.reading.century_from = 1950;
  options.header = !switches.has('n') && options.names.empty();
  options.find_titles = !switches.has('s');
  options.ragged = switches.has('r');
  return options;
}

struct Parsed {
  std::string records;
  size_t rejects = 0;
  size_t lines = 0;

  bool operator==(const Parsed&) const = default;
};

void parse_by_rows(const CsvParser& parser, std::string_view text, Parsed& parsed) {
  Batch batch;
  const auto take = [&] {
    parsed.records += as_json_lines(batch);
    parsed.rejects += batch.rejects.size();
    batch = {};
  };
  parsed.lines += parser.parse_by_rows(block_with(text), batch, take);
  take();
}

void compare_scanners(const CsvParser& parser, std::string_view text, const Parsed& expected) {
  const Block block = block_with(text);
  for (const Kernels* const* kernels = runnable_kernels(); *kernels != nullptr; ++kernels) {
    Batch scanned;
    const std::optional<size_t> lines = parser.parse_by_scan(block, **kernels, scanned);
    if (!lines) continue;
    require(Parsed{as_json_lines(scanned), 0, *lines} == expected, "a scanner agrees with the row reader");
    // The writer copies cells unseen, trusting what the scanner says of their quotes.
    Batch by_rows;
    parser.parse_by_rows(block, by_rows, [] {});
    require(as_csv(scanned) == as_csv(by_rows), "both are written as the same CSV");
  }
}

}  // namespace

void fuzz(std::string_view input) {
  const Switches switches(input);
  const CsvOptions options = options_of(switches);
  TextOptions text = {.paths = {file_with(input)}};
  text.skip_lines = switches.has('s') ? 1 : 0;
  text.skip_last = switches.has('l') ? 1 : 0;
  drain(make_csv_source(text, options), check_records);

  std::optional<CsvLayout> layout;
  succeeds([&] { layout = find_csv_layout(block_with(input).text, !switches.has('p'), "in.csv", options); });
  if (!layout) return;
  const CsvParser parser(*layout, options.ragged);
  const std::string rows =
      std::string(input.substr(layout->preamble_size)) + (input.ends_with('\n') ? "" : "\n");
  Parsed whole;
  parse_by_rows(parser, rows, whole);
  compare_scanners(parser, rows, whole);

  const size_t cut =
      whole_csv_rows(block_with(rows.substr(0, switches.place_in(rows))).text, layout->dialect);
  Parsed halves;
  parse_by_rows(parser, rows.substr(0, cut), halves);
  parse_by_rows(parser, rows.substr(cut), halves);
  require(halves == whole, "it makes no difference where a block ends");
}

}  // namespace filter
