#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "libfilter/ops/day_check.hpp"
#include "libfilter/record/batch.hpp"
#include "libfilter/record/field.hpp"

namespace filter {

// The values of some fields as one string, equal for records that have the same key. It has padding behind
// it.
struct Key {
  const char* data;
  uint32_t size;
  uint32_t hash;

  // `bytes` must have the padding.
  static Key of(std::string_view bytes);
  std::string_view bytes() const { return {data, size}; }
  bool has_null() const;
};

// What one value adds to a key. Its characters must have padding behind them.
std::string_view key_part(Value value, Arena& arena);

// The keys of the selected rows, in `arena` or in the batch. With no columns, all are the same.
std::span<Key> make_keys(std::span<const Cells> columns, std::span<const uint32_t> rows, Arena& arena,
                         Days& days);

// The fields that make up a key.
class KeyFields {
 public:
  // Keys that are matched with each other, as those of a join's two sides, share their `days`.
  explicit KeyFields(std::vector<Field> fields, std::shared_ptr<DayCheck> days = std::make_shared<DayCheck>())
      : fields_(std::move(fields)), days_(std::move(days)) {}

  const std::vector<Field>& fields() const { return fields_; }
  DayCheck& days() const { return *days_; }
  std::vector<Cells> find(Batch& batch) const;

  // These may call turn.wait(). `columns` are from find().
  std::span<Key> keys(std::span<const Cells> columns, const Batch& batch, Arena& arena, auto& turn) const {
    Days days;
    const std::span<Key> keys = make_keys(columns, batch.rows, arena, days);
    if (days_->is_news(days)) {
      turn.wait();
      days_->admit(std::move(days), batch);
    }
    return keys;
  }
  std::span<Key> keys(Batch& batch, Arena& arena, auto& turn) const {
    return keys(find(batch), batch, arena, turn);
  }

  // At the end of the stream: throws if no record had one of them.
  void check_seen() const;

 private:
  std::vector<Field> fields_;
  std::shared_ptr<DayCheck> days_;
};

// Whole records as keys: equal if they have the same values under the same names, in any order.
std::span<Key> make_record_keys(const Batch& batch, Arena& arena, Days& days);

}  // namespace filter
