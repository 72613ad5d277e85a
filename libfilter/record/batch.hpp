#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libfilter/base/error.hpp"
#include "libfilter/io/buffer.hpp"
#include "libfilter/record/column.hpp"
#include "libfilter/record/shapes.hpp"

namespace filter {

// The text format that records are written in when nobody names one. The numbers are in the stream format.
enum class Dress : uint8_t { csv, jsonl, lines };

// Where the records came from.
struct Origin {
  static constexpr int line_bits = 40;

  std::vector<std::string> files;  // empty if unknown
  uint64_t first_line = 0;
  // For each row, its file's position << line_bits, plus its distance from first_line. Empty if row N is
  // simply N lines on.
  std::vector<uint64_t> of_row;

  // The file's position << line_bits, plus the line.
  uint64_t packed(uint32_t row) const { return first_line + (of_row.empty() ? row : of_row[row]); }
  Place unpack(uint64_t packed) const;
  Place place(uint32_t row) const { return unpack(packed(row)); }
};

class Skips;
struct Mark;

// A bad record that a stage has taken out of its batch.
struct Reject {
  Error error;
  std::string record;  // JSON: an object, or the text that could not be parsed
  uint32_t row = 0;    // the rows below this came before it
  bool skippable = true;
  Skips* skips = nullptr;  // whose allowance it counts against; null for the job's
};

// What travels with a batch, past every filter, without being records.
struct Baggage {
  std::vector<Reject> skipped;
  std::vector<std::string> reject_files;  // that earlier stages have begun, so that later ones add to them

  std::shared_ptr<Mark> mark;  // rides alone, on a vacant batch, behind the records that it covers

  bool empty() const { return skipped.empty() && reject_files.empty() && !mark; }
};

// Some thousands of records: the source's own bytes, the columns that point into them, and a selection.
// A batch describes itself wholly, so that it can be sent, saved or worked on apart from its neighbours.
// Its buffers are read-only once it has left the stage that filled them. They may be on loan from another
// process, so a stage that keeps records for long keeps compact() of them.
struct Batch {
  std::vector<Column> columns;
  uint32_t row_count = 0;      // selected or not
  std::vector<uint32_t> rows;  // the selection, ascending
  Shapes shapes;
  Origin origin;
  std::vector<BufferPtr> buffers;

  bool fields_known = true;  // later batches will have no other columns
  bool live = false;         // the source's input paused after this batch, so nothing should hold it back
  Dress dress = Dress::csv;

  std::vector<Reject> rejects;  // by the stage now at work; the driver takes them away
  Baggage baggage;
  // The batch as it came into the present tool, if that saves its rejects: they must be fit to go in again.
  std::shared_ptr<const Batch> as_entered;

  // A stage that has nothing to pass on leaves such a batch, and later stages are not called.
  bool is_vacant() const { return columns.empty() && rows.empty() && fields_known; }

  // For a stage that has taken the records to pass on later. The rejects stay.
  void vacate();

  void select_all(uint32_t count);

  // An empty batch for records made from this one's: it has the same origin files, flags and dress.
  Batch offspring() const;

  std::vector<std::string> names() const;

  // Calls visit(position) for each column that a row has, in the row's own order.
  template <typename Visit>
  void for_each_field(uint32_t row, Visit visit) const {
    if (shapes.vary()) {
      for (const uint32_t position : shapes.list_of(row)) visit(position);
    } else {
      for (uint32_t position = 0; position < columns.size(); ++position) visit(position);
    }
  }

  // The columns that the selected rows have, in order of first appearance.
  std::vector<uint32_t> used_columns() const;

  // Gives every record this field: in its old place where it had one, and otherwise last.
  void set_column(Column column);

  // Keeps only the columns at `positions`, which must ascend.
  void keep_columns(std::span<const uint32_t> positions);

  // Gives every record exactly these fields, in this order. Returns the name of a field that the records have
  // and `fields` lacks, if there is one, and then changes nothing.
  std::optional<std::string> conform(std::span<const std::string> fields);

  // After renaming: makes one column of those that have one name, as they may in different records. Returns
  // the name if some record has it twice.
  std::optional<std::string> merge_namesakes();

  // Notes a bad record. The driver takes it out of the selection. Rows must be rejected in ascending order.
  void reject(uint32_t row, ErrorClass kind, const std::string& message);

  Value record_as_object(uint32_t row, Arena& arena) const;
};

// A copy of the given rows, in that order, in one buffer that holds nothing else. Rows may repeat.
// The buffer is `size` bytes: the index first, one entry for each cell in row order and one for the end.
struct Compacted {
  Batch batch;
  size_t size = 0;
};
Compacted gather(const Batch& batch, std::span<const uint32_t> rows);
inline Compacted compact(const Batch& batch) { return gather(batch, batch.rows); }

// Cells are found by 32-bit positions; throws if a batch's `size` has outgrown them.
void check_batch_size(size_t size);

}  // namespace filter
