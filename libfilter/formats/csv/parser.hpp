#pragma once

#include <string>
#include <vector>

#include "libfilter/base/simd/kernels.hpp"
#include "libfilter/formats/csv/layout.hpp"
#include "libfilter/formats/text_source.hpp"

namespace filter {

// Turns the blocks of one CSV file into batches.
class CsvParser final : public TextParser {
 public:
  CsvParser(CsvLayout layout, bool ragged);

  size_t cut(Block& block, Turn& turn) override;
  size_t parse(const Block& block, Batch& batch, const std::function<void()>& flush) const override;

  // The two ways to parse. The first returns nothing, and leaves the batch alone, unless every row is
  // regular; its cells stay where they are in the block.
  std::optional<size_t> parse_by_scan(const Block& block, const Kernels& kernels, Batch& batch) const;
  size_t parse_by_rows(const Block& block, Batch& batch, const std::function<void()>& flush) const;

  CsvLayout layout;
  std::vector<Style> styles;            // one for each name, and one more for extra cells
  std::vector<std::string> all_fields;  // of all the source's files, if they are known
  std::string name_for_totals;          // the file's name, if a row of totals is to be pointed out

 private:
  bool rows_are_regular(const char* text, const uint32_t* index, size_t rows, size_t stride) const;
  std::string find_fault(const CsvRow& row, bool check_encoding) const;
  void finish(Batch& batch) const;

  bool ragged_;
  std::string last_line_;
};

}  // namespace filter
