#include "libfilter/record/demand.hpp"

#include <algorithm>
#include <unordered_map>

#include "libfilter/base/unicode.hpp"

namespace filter {

void Demand::add(const Field& field, bool required) {
  if (fields && !is_hidden_field(field.name())) (*fields)[folded(field.name())] |= required;
}

void Demand::add(const std::vector<Field>& required) {
  for (const Field& field : required) add(field);
}

void Demand::supply(const Field& field) {
  if (!fields) return;
  if (const auto found = fields->find(folded(field.name())); found != fields->end()) found->second = false;
}

bool Demand::trim(Batch& batch) const {
  if (!fields) return false;
  std::vector<uint32_t> kept;
  std::unordered_map<std::string_view, size_t> spellings;
  for (uint32_t position = 0; position < batch.columns.size(); ++position) {
    const std::string& name = batch.columns[position].name;
    const auto found = fields->find(folded(name));
    if (found != fields->end()) ++spellings[found->first];
    if (found != fields->end() || is_hidden_field(name)) kept.push_back(position);
  }
  if (std::ranges::any_of(*fields,
                          [&](const auto& field) { return field.second && spellings[field.first] != 1; }))
    return false;
  // With no columns, a batch of no records would pass for a vacant one.
  if (!kept.empty() && kept.size() < batch.columns.size()) batch.keep_columns(kept);
  return true;
}

}  // namespace filter
