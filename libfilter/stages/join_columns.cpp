#include "libfilter/stages/join_columns.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "libfilter/base/unicode.hpp"
#include "libfilter/record/builder.hpp"

namespace filter {

JoinColumns::JoinColumns(std::span<const std::string> first_left, const RowPacker& right,
                         std::span<const Field> left_keys, std::span<const Field> right_keys)
    : right_(right),
      left_keys_(left_keys),
      right_keys_(right_keys),
      names_(right.fields()),
      is_key_(names_.size()) {
  std::unordered_set<std::string> left(first_left.begin(), first_left.end());
  for (const Field& key : left_keys) left.insert(key.name());
  Batch header = unpack({});
  header.fields_known = false;
  for (const Field& key : right_keys) {
    for (const uint32_t position : key.positions(header)) is_key_[position] = true;
  }
  const std::unordered_set<std::string> own(names_.begin(), names_.end());
  for (size_t i = 0; i < names_.size(); ++i) {
    if (is_key_[i]) continue;
    std::string& name = names_[i];
    if (left.contains(name)) {
      const std::string base = name + "_right";
      name = base;
      for (int suffix = 2; left.contains(name) || own.contains(name) || taken_.contains(name); ++suffix)
        name = fmt::format("{}_{}", base, suffix);
    }
    taken_.insert(name);
  }
}

Batch JoinColumns::unpack(std::span<const std::string_view> rights) const {
  Batch right;
  right_.unpack(rights, right, nullptr);
  right.conform(right_.fields());
  return right;
}

void JoinColumns::add_right_columns(Batch& batch, Batch right) const {
  const auto first = static_cast<uint32_t>(batch.columns.size());
  for (size_t i = 0; i < names_.size(); ++i) {
    if (!is_key_[i]) batch.columns.push_back({names_[i], right.columns[i].cells});
  }
  batch.shapes.change_each([&](std::vector<uint32_t>& list) {
    for (uint32_t position = first; position < batch.columns.size(); ++position) list.push_back(position);
  });
  std::ranges::move(right.buffers, std::back_inserter(batch.buffers));
}

std::string JoinColumns::left_name(const std::string& name) const {
  return taken_.contains(name) ? name + "_left" : name;
}

void JoinColumns::attach(Batch& left, std::span<const std::string_view> rights, Turn& turn) {
  bool renamed = false;
  for (Column& column : left.columns) {
    if (!taken_.contains(column.name)) continue;
    if (!noted_.exchange(true)) {
      turn.note(fmt::format("the left side has a field {} too, though not at first; it is named {}",
                            in_quotes(column.name), in_quotes(left_name(column.name))));
    }
    column.name = left_name(column.name);
    renamed = true;
  }
  if (const auto clash = renamed ? left.merge_namesakes() : std::nullopt)
    fail_usage("two fields would be named {}; rename one with fcut --rename", in_quotes(*clash));
  add_right_columns(left, unpack(rights));
}

void JoinColumns::make_unmatched(Batch& batch, std::span<const std::string_view> rights,
                                 const RowPacker& left) const {
  Batch right = unpack(rights);
  left.unpack({}, batch, nullptr);
  batch.select_all(right.row_count);
  batch.origin = right.origin;
  batch.shapes = {};
  batch.columns.clear();
  const Cells nulls = constant_cells(Value::null(), batch);
  for (const std::string& name : left.fields()) batch.columns.push_back({left_name(name), nulls});
  for (size_t i = 0; i < left_keys_.size(); ++i) {
    const std::vector<uint32_t> positions = left_keys_[i].positions(batch);
    batch.set_column({positions.empty() ? left_keys_[i].name() : batch.columns[positions[0]].name,
                      right_keys_[i].require(right)});
  }
  add_right_columns(batch, std::move(right));
}

std::vector<uint64_t> JoinColumns::hashes(std::span<const std::string_view> rights) const {
  const Batch right = unpack(rights);
  std::vector<uint64_t> hashes(rights.size());
  Arena arena;
  for (const auto& [name, cells] : right.columns) {
    const uint64_t seed = XXH3_64bits(name.data(), name.size());
    for (const uint32_t row : right.rows) {
      const Value value = cells.value(row, arena);
      const std::string_view text = text_of(value, arena);
      hashes[row] = XXH3_64bits_withSeed(text.data(), text.size(),
                                         hashes[row] + seed + static_cast<uint64_t>(value.kind()));
    }
  }
  return hashes;
}

}  // namespace filter
