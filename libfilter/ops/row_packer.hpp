#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "libfilter/ops/file_table.hpp"
#include "libfilter/record/batch.hpp"

namespace filter {

// Packs records into strings of bytes that can be sorted and spilled, and makes batches of them again, with
// every cell as it was. A packed row holds its cells and its place, and the number of its layout: the names
// and encodings, which stay here. All packing comes before any unpacking.
class RowPacker {
 public:
  // Packs the rows of one batch.
  class Plan {
   public:
    size_t most_bytes(uint32_t row) const;
    // Needs padding behind that room. Returns the end.
    char* pack(char* to, uint32_t row) const;

   private:
    friend class RowPacker;

    struct Shape {
      uint32_t layout = 0;
      uint32_t width = 0;
      std::vector<CellRun> runs;
    };

    const Shape& shape_of(uint32_t row) const {
      return shapes_[shape_of_row_.empty() ? 0 : shape_of_row_[row]];
    }
    static size_t cell_bytes(const Shape& shape, uint32_t row);

    std::vector<Shape> shapes_;
    std::span<const uint32_t> shape_of_row_;
    FileTable::Places places_;
  };

  // Any number of threads at once.
  Plan plan(const Batch& batch);

  // Learns the stream's fields and dress. Call it with each batch, in order.
  void note(const Batch& batch);

  // In order of first appearance.
  const std::vector<std::string>& fields() const { return fields_; }

  // An empty row stands for a record with no fields. If the records have too little in common to share a
  // batch, `flush` is called to pass some on early, unless it is null. Any number of threads at once.
  void unpack(std::span<const std::string_view> rows, Batch& batch, const std::function<void()>& flush) const;

 private:
  // Columns with names and encodings, that point nowhere.
  using Layout = std::vector<Column>;

  uint32_t layout_number(Layout layout);
  void unpack_alike(std::span<const std::string_view> rows, const Layout& layout, Batch& batch) const;
  size_t unpack_mixed(std::span<const std::string_view> rows, Batch& batch, bool may_stop) const;
  void label(Batch& batch) const;

  std::mutex mutex_;  // guards the three below
  std::vector<Layout> layouts_;
  std::unordered_map<std::string, uint32_t> layout_numbers_;
  Quoting quoting_ = Quoting::none;

  FileTable files_;
  std::vector<std::string> fields_;
  std::unordered_set<std::string> known_fields_;
  std::optional<Dress> dress_;
  bool fields_known_ = true;
};

}  // namespace filter
