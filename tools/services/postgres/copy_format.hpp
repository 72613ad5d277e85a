#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "libfilter/formats/sql/database.hpp"

namespace filter::postgres {

// Rows as COPY reads them: in its binary format, which saves the server parsing, if every value is plainly of
// its column's type, and otherwise as text, for the server to read or refuse.
class CopyData {
 public:
  CopyData(std::span<const TableColumn> columns, std::span<const Value> values);

  bool is_binary() const { return is_binary_; }

  // What goes before and after any run of rows.
  static std::string_view header(bool binary);
  static std::string_view trailer(bool binary) { return binary ? "\xFF\xFF" : ""; }

  std::string_view rows() const { return bytes_.view(); }
  std::string_view rows(size_t first, size_t count) const {
    return bytes_.view().substr(starts_[first], starts_[first + count] - starts_[first]);
  }

 private:
  bool write_binary(std::span<const TableColumn> columns, std::span<const Value> values);
  void write_text(size_t width, std::span<const Value> values);

  Bytes bytes_{1 << 21};
  std::vector<size_t> starts_ = {0};
  bool is_binary_;
};

// Takes the next field, and the tab or line end behind it, off a row that COPY has written as text. The row
// must have padding behind it. Returns text or null.
Value take_copy_field(std::string_view& row, Arena& arena);

}  // namespace filter::postgres
