#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/record/batch.hpp"

namespace filter {

// Makes a new column for a batch of `row_count` rows.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(uint32_t row_count);

  // Rows must ascend. Those left out must not be selected afterwards.
  void set(uint32_t row, Value value) {
    char* const begin = bytes_.reserve(tagged_size(value));
    const char* const end = write_tagged(begin, value);
    bytes_.advance_to(end);
    note_cell(bytes_.data(), row, begin, end);
  }

  // Quicker, for values from a batch or an arena. That of rows[i] is values[i & mask].
  void set_padded(std::span<const uint32_t> rows, const Value* values, size_t mask);

  // `owner` keeps the cells alive.
  Cells finish(Batch& owner);

 private:
  uint32_t* index() const { return reinterpret_cast<uint32_t*>(bytes_.data()); }

  static void note_cell(char* data, uint32_t row, const char* begin, const char* end) {
    char* const entry = data + size_t{row} * sizeof(uint32_t);
    // These lines were last read by another process, perhaps on another core.
    __builtin_prefetch(end + 512, 1);
    __builtin_prefetch(entry + 512, 1);
    store(entry, static_cast<uint64_t>(begin - data) | static_cast<uint64_t>(end - data) << 32);
  }

  Bytes bytes_;
};

// A column with one value in every row, whatever their number.
Cells constant_cells(Value value, Batch& owner);

// Makes the columns and shapes of a batch from records that each name their own fields. The caller holds
// the cells' bytes.
class RecordIndexer {
  // The first shapes form a tree: a node stands for a sequence of names. A record that leaves the tree goes
  // on at a node that leads nowhere, and its names are looked up.
  struct Node {
    Sixteen start = {};  // of the name
    std::string_view name;
    Node* child = nullptr;
    Node* sibling = nullptr;
    uint32_t column = 0;
    uint32_t shape = UINT32_MAX;
  };
  struct Name {
    std::array<uint64_t, 2> start;
    std::string_view text;
    uint32_t last_used = 0;  // the serial number of the last record that had it
    uint32_t repeats = 1;    // the last suffix that a repeat of it got in that record
  };

  // Numbers from 0 up, found by a hash of what they stand for.
  class NumberTable {
   public:
    // The number for which `is_it` holds. If there is none, that is `count`, which is added.
    template <typename IsIt>
    uint32_t find_or_add(uint32_t hash, uint32_t count, IsIt is_it);
    // Keeps room for as many as a batch usually has.
    void clear() { slots_.assign(std::clamp<size_t>(slots_.size(), 64, 4096), {}); }

   private:
    struct Slot {
      uint32_t hash = 0;
      uint32_t number = UINT32_MAX;
    };
    void grow();

    std::vector<Slot> slots_;
  };
  struct Cell {
    uint32_t row;
    uint32_t column;
    uint64_t entries;  // its two, as they go into the index
  };

 public:
  // How far the present record has come. A hot loop works on a copy, which stays in registers.
  class Cursor {
   public:
    // The quick way to add a cell. It takes only a name that has come at this point in earlier records and
    // has no backslash, so a JSON key can be tried before its escapes are undone.
    [[gnu::always_inline]] bool add_expected_padded(std::string_view name, uint32_t begin, uint32_t end) {
      const auto start = load<Sixteen>(name.data());
      for (Node* child = node_->child; child != nullptr && next_ != limit_; child = child->sibling) {
        if (child->name.size() == name.size() &&
            (first_set(start != child->start) >= name.size() || child->name == name)) {
          take(child, child->column, begin, end);
          return true;
        }
      }
      return false;
    }

   private:
    friend class RecordIndexer;

    void take(Node* node, uint32_t column, uint32_t begin, uint32_t end) {
      *next_++ = {row_, column, begin | uint64_t{end + 1} << 32};
      node_ = node;
    }

    Node* node_ = nullptr;
    Cell* next_ = nullptr;
    Cell* limit_ = nullptr;
    uint32_t row_ = 0;
  };

  RecordIndexer() { clear(); }

  // A cell is [begin, end) in the caller's bytes. A name that the record already has gets a free one.
  void add(std::string_view name, uint32_t begin, uint32_t end) {
    for (Node* child = cursor.node_->child; child != nullptr && cursor.next_ != cursor.limit_;
         child = child->sibling) {
      if (child->name == name) return cursor.take(child, child->column, begin, end);
    }
    add_unexpected_padded(padded(name), begin, end);
  }

  // The same, for a name that the cursor has not taken.
  void add_unexpected_padded(std::string_view name, uint32_t begin, uint32_t end);

  // `place` is as in Origin::of_row.
  void end_record(uint64_t place);
  void drop_record();

  size_t records() const { return places_.size(); }

  // Whether the records have so few fields in common that a table of them would be mostly holes.
  bool is_sparse() const {
    // Each column costs every stage some time in each batch, so a few hundred get more room.
    return records() * names_.size() >
           8 * cell_count() + std::clamp<size_t>(32 * cell_count(), 32 << 10, 96 << 10);
  }

  // Fills in `batch` and starts afresh. `like` gives the cells' data, encoding and style. In `like.data`,
  // the cell [hole, hole) must read as null.
  void finish(Batch& batch, const Cells& like, uint32_t hole);

  Cursor cursor;

 private:
  size_t cell_count() const { return static_cast<size_t>(cursor.next_ - cells_.data()); }
  std::string_view padded(std::string_view name);
  uint32_t column_named_padded(std::string_view name);
  uint32_t column_for_repeat(uint32_t named);
  Node* next_node(uint32_t named, uint32_t column);
  uint32_t shape_of_record();
  void clear();

  Arena arena_;
  std::string padded_;
  std::vector<Name> names_;
  NumberTable columns_;
  NumberTable shape_numbers_;
  std::vector<uint32_t> list_;
  std::deque<Node> nodes_;  // the root, the one that leads nowhere, and the rest
  std::vector<Cell> cells_;
  size_t cells_noted_ = 0;  // in Name::last_used
  std::vector<uint64_t> places_;
  Shapes shapes_;
  size_t record_start_ = 0;
  uint32_t serial_ = 1;
};

// Makes batches record by record, out of values.
class RecordBuilder {
 public:
  RecordBuilder() { start(); }

  void add(std::string_view name, Value value) {
    const auto begin = static_cast<uint32_t>(bytes_.size());
    bytes_.advance_to(write_tagged(bytes_.reserve(tagged_size(value)), value));
    indexer_.add(name, begin, static_cast<uint32_t>(bytes_.size() - 1));
  }
  void end_record(uint64_t place) { indexer_.end_record(place); }
  void drop_record() { indexer_.drop_record(); }

  size_t records() const { return indexer_.records(); }
  bool is_sparse() const { return indexer_.is_sparse(); }
  // Whether it is time to finish().
  bool is_full() const { return bytes_.size() >= usual_size || records() >= 16384 || is_sparse(); }

  // Fills in the columns, rows, shapes and places of `batch`, and starts afresh.
  void finish(Batch& batch);

 private:
  static constexpr size_t usual_size = 400 << 10;

  void start();

  Bytes bytes_;
  RecordIndexer indexer_;
};

}  // namespace filter
