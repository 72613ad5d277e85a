#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/formats/csv/rows.hpp"
#include "libfilter/record/sample.hpp"

namespace filter {

struct CsvOptions {
  std::optional<char> delimiter;
  std::optional<char> quote;
  char escape = 0;
  std::string comment;
  bool header = true;
  bool find_titles = true;         // off if the user has said how many lines to skip
  std::vector<std::string> names;  // in place of a header
  bool ragged = false;
  ReadingOptions reading;
};

// How one file is laid out.
struct CsvLayout {
  CsvDialect dialect;
  std::vector<std::string> names;
  size_t cells_per_row = 0;  // more than there are names if rows end in separators
  size_t preamble_size = 0;  // up to the first record: titles and the header
  std::vector<std::string> notes;
};

// Works it out from the start of a file, which is `whole` if nothing follows. Returns nothing if it
// takes more of the file. Lines in errors count from 0.
std::optional<CsvLayout> find_csv_layout(std::string_view sample, bool whole, std::string_view file_name,
                                         const CsvOptions& options);

// What is wrong with a row that has a flaw, and the remedy.
std::string describe_flaw(const CsvRow& row);

}  // namespace filter
