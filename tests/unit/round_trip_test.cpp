#include <unistd.h>

#include "libfilter/driver/run.hpp"
#include "libfilter/formats/csv/csv_source.hpp"
#include "libfilter/formats/json/json_source.hpp"
#include "libfilter/formats/open_sink.hpp"
#include "libfilter/formats/rec/rec_source.hpp"
#include "tests/unit/property.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

Table any_table() {
  const std::vector<std::string> pieces = {"a",  "007", "1.10", "é",  "語",   " ",  ",",  ";",    "|",
                                           "\t", "\"",  "\"",   "\n", "\r\n", "\r", "\\", "\x01", "'"};
  Table table(1 + any_below(5), Row(1 + any_below(4)));
  for (Row& row : table) {
    for (std::string& cell : row) cell = any_text(pieces, 4);
  }
  return table;
}

void write(std::unique_ptr<Source> source, const std::string& format, bool crlf, const ScratchFile& file) {
  // A file that replaces another is synced to the disk first, which is slow.
  unlink(file.path().c_str());
  SinkOptions options;
  options.path = file.path();
  options.format = format;
  options.encoder.crlf = crlf;
  Stages stages = std::move(source);
  stages.append(open_sink(options));
  run(stages, {.threads = 2});
}

std::unique_ptr<Source> source_for(const std::string& format, const ScratchFile& file) {
  TextOptions text;
  text.paths = {file.path()};
  if (format.starts_with("rec")) return make_rec_source(file.path());
  if (format.starts_with("json")) return make_json_source(text);
  // TSV of one column has no tab to be known by, and the file's name does not tell.
  CsvOptions options;
  if (format == "tsv") options.delimiter = '\t';
  return make_csv_source(text, options);
}

class RoundTrip : public testing::TestWithParam<std::string> {};

// The second writing starts from the reader's own cells, which writers copy without decoding them.
TEST_P(RoundTrip, WhatIsWrittenIsReadBackAndWrittenAgainUnchanged) {
  const std::string& format = GetParam();
  check_property(300, [&] {
    const Table table = any_table();
    const auto middle = table.begin() + static_cast<ptrdiff_t>(1 + any_below(table.size()));
    const bool crlf = format != "rec" && any_below(2) == 1;
    const ScratchFile first;
    const ScratchFile second;
    write(source_of({batch_of({table.begin(), middle}), batch_of({middle, table.end()})}), format, crlf,
          first);
    require_equal(read_all(source_for(format, first)), table, testing::PrintToString(first.content()));
    write(source_for(format, first), format, crlf, second);
    require_equal(read_all(source_for(format, second)), table, testing::PrintToString(second.content()));
  });
}

INSTANTIATE_TEST_SUITE_P(Formats, RoundTrip,
                         testing::Values("csv", "tsv", "jsonl", "json", "rec", "csv.gz", "jsonl.zst"));

}  // namespace
}  // namespace filter
