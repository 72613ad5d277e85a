#pragma once

// The scans that look at every byte of an input. kernels.cpp is compiled once for each instruction set.

#include <cstddef>
#include <cstdint>

namespace filter {

struct CsvScan {
  size_t separators = 0;  // delimiters, CRs and LFs outside quotes
  size_t line_ends = 0;   // the CRs and LFs among them
  bool regular = true;    // every quote opens a cell, closes one, or is doubled inside one
  size_t foreign_size = 0;
  bool has_quotes = false;
  bool needless_quotes = false;  // some quoted cell holds no delimiter, quote or line end
  bool quoted_line_ends = false;
};

struct JsonScan {
  size_t last_comma = SIZE_MAX;  // the last one outside all strings and brackets
  size_t last_close = SIZE_MAX;  // the last bracket that closes an outermost value
  size_t unmatched = SIZE_MAX;   // the first bracket that closes nothing; the scan ends there
};

// Each reads up to 64 bytes past the end of the text.
struct Kernels {
  // Writes the position after each separator. `positions` needs room for size + 64 of them.
  // `foreign`, which needs room for size + 64 bytes, gets the stretches that are not ASCII, and is valid
  // UTF-8 exactly if the text is.
  CsvScan (*scan_csv)(const char* text, size_t size, char delimiter, uint32_t* positions, char* foreign);

  // The text must begin outside any string.
  JsonScan (*scan_json)(const char* text, size_t size);

  // Writes the position of each CR and LF, and of each backslash that neither n nor " follows, and returns
  // their number. `positions` needs room for end - begin + 64 of them.
  size_t (*find_json_marks)(const char* text, size_t begin, size_t end, uint32_t* positions);

  // XXH3, of 64 bits.
  uint64_t (*checksum)(const char* bytes, size_t size, uint64_t seed);
};

// The best for this processor.
const Kernels& kernels();

// All that this processor can run, best first, ending in null.
const Kernels* const* runnable_kernels();

}  // namespace filter
