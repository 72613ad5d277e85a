#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "libfilter/record/batch.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// The values of some fields as one string, equal for records that have the same key. It has padding behind
// it.
struct Key {
  const char* data;
  uint32_t size;
  uint32_t hash;

  static Key of(std::string_view bytes);
  std::string_view bytes() const { return {data, size}; }
  bool has_null() const;
};

// The keys of the selected rows, in `arena` or in the batch. With no columns, all are the same.
std::span<Key> make_keys(std::span<const Cells> columns, std::span<const uint32_t> rows, Arena& arena);

// The fields that make up a key.
class KeyFields {
 public:
  explicit KeyFields(std::vector<Field> fields) : fields_(std::move(fields)) {}

  const std::vector<Field>& fields() const { return fields_; }
  std::vector<Cells> find(Batch& batch) const;
  std::span<Key> keys(Batch& batch, Arena& arena) const { return make_keys(find(batch), batch.rows, arena); }

  // At the end of the stream: throws if no record had one of them.
  void check_seen() const;

 private:
  std::vector<Field> fields_;
};

// Whole records as keys: equal if they have the same values under the same names, in any order.
std::span<Key> make_record_keys(const Batch& batch, Arena& arena);

}  // namespace filter
