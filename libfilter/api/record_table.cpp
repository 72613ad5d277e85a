#include "libfilter/api/record_table.hpp"

#include <algorithm>

#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

// Names are short, and this is asked several times for each record: a call of memcmp() would cost more.
bool is_same_name(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return x == y; });
}

}  // namespace

const Field& FieldsAskedFor::field(std::string_view name) {
  const std::lock_guard lock(mutex_);
  return fields_.try_emplace(std::string(name), std::string(name)).first->second;
}

void FieldsAskedFor::check_seen() const {
  for (const auto& [name, field] : fields_) field.check_seen();
}

RecordTable::RecordTable(Batch& batch, FieldsAskedFor& asked, std::span<const Field> targets)
    : batch(batch), asked_(asked) {
  for (const Field& field : targets) {
    const std::vector<uint32_t> existing = field.positions(batch);
    targets_.push_back({field.name(), existing.size() == 1 ? batch.columns[existing[0]].name : field.name(),
                        field.find(batch), ColumnBuilder(batch.row_count), std::nullopt});
  }
}

bool RecordTable::has(std::string_view name, uint32_t row) const {
  const std::vector<uint32_t> positions = Field(std::string(name)).positions(batch);
  bool found = false;
  batch.for_each_field(
      row, [&](uint32_t position) { found = found || std::ranges::count(positions, position) > 0; });
  return found;
}

inline RecordTable::Target* RecordTable::target_named(std::string_view name) {
  for (Target& target : targets_) {
    if (is_same_name(target.name, name)) return &target;
  }
  return nullptr;
}

Value RecordTable::get(std::string_view name, uint32_t row) {
  Target* const target = target_named(name);
  if (target != nullptr && target->value) return *target->value;
  // A function mostly asks each record for the same fields in the same order.
  if (expected_ == nullptr || !is_same_name(expected_->name, name)) {
    auto found = found_.find(name);
    if (found == found_.end()) {
      const Field& field = asked_.field(name);
      found = found_.emplace(field.name(), Found{field.name(), field.require(batch)}).first;
    }
    expected_ = &found->second;
    if (latest_ != nullptr) latest_->next = expected_;
  }
  latest_ = std::exchange(expected_, expected_->next);
  const Cells& cells = latest_->cells;
  __builtin_prefetch(cells.index + (size_t{row} + 16) * cells.stride);
  return cells.value(row, scratch);
}

void RecordTable::set(std::string_view name, Value value) {
  Target* const target = target_named(name);
  if (target == nullptr)
    fail_usage("the function sets {}; list that among the fields that it sets", in_quotes(name));
  target->value = value.kept_in(scratch);
}

void RecordTable::end_row(uint32_t row, bool kept) {
  for (Target& target : targets_) {
    const std::optional<Value> value = std::exchange(target.value, std::nullopt);
    if (kept)
      target.cells.set(row, value ? *value : target.old ? target.old->value(row, scratch) : Value::null());
  }
  scratch.clear();
}

void RecordTable::finish() {
  for (Target& target : targets_) batch.set_column({target.column, target.cells.finish(batch)});
}

}  // namespace filter
