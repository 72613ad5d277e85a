#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "libfilter/record/value.hpp"

namespace filter {

struct TableCell {
  TableCell() = default;
  TableCell(Value value, Arena& arena);

  std::string text;  // printable
  size_t width = 0;
  bool number = false;
};

// The widths and alignment of a table's columns, and its lines.
class TableLayout {
 public:
  // Returns the column's position, adding it if it is new.
  size_t column(const std::string& name);
  size_t size() const { return columns_.size(); }

  void measure(size_t column, const TableCell& cell);

  // Narrows the widest text columns, and then leaves out the last ones, until a line fits. A column that
  // has grown since the last call gets room to grow further.
  void fit(size_t width);

  // Two lines. None of these ends in a line end.
  std::string header(bool bold) const;
  // Missing cells at the end are empty.
  std::string row(std::span<const TableCell> cells) const;
  std::string gap() const;

  // The columns that fit() left out.
  std::vector<std::string> hidden() const;

 private:
  struct Column {
    TableCell title;
    size_t natural = 0;  // the width of the widest cell
    size_t roomy = 0;    // what it gets if there is space, once it has outgrown a width
    size_t width = 0;    // 0 if hidden
    size_t numbers = 0;
    size_t others = 0;

    bool is_numeric() const { return numbers > others; }
  };

  std::vector<Column> columns_;
  std::unordered_map<std::string, size_t> positions_;
};

}  // namespace filter
