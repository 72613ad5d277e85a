#include "libfilter/record/field.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "libfilter/base/suggest.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/record/builder.hpp"

namespace filter {

namespace {

bool folds_to(std::string_view name, std::string_view wanted) {
  if (!is_ascii(name)) return folded(name) == wanted;
  return std::ranges::equal(name, wanted, {},
                            [](char c) { return is_letter(c) ? static_cast<char>(c | 0x20) : c; });
}

}  // namespace

Field::Field(std::string name) : name_(std::move(name)), folded_(folded(name_)) {}

std::vector<uint32_t> Field::positions(const Batch& batch) const {
  std::vector<uint32_t> found;
  const auto exact = std::ranges::find(batch.columns, name_, &Column::name);
  if (exact != batch.columns.end()) found.push_back(static_cast<uint32_t>(exact - batch.columns.begin()));
  if (found.empty() || batch.shapes.vary()) {
    for (uint32_t position = 0; position < batch.columns.size(); ++position) {
      const std::string& name = batch.columns[position].name;
      if (name != name_ && folds_to(name, folded_)) found.push_back(position);
    }
    if (found.size() > 1 && !batch.shapes.vary() && batch.fields_known) found.clear();
  }
  if (!found.empty()) memory_->seen = true;
  return found;
}

std::optional<Cells> Field::find(Batch& batch) const {
  const std::vector<uint32_t> found = positions(batch);
  if (found.empty()) return std::nullopt;
  if (found.size() == 1) return batch.columns[found[0]].cells;

  ColumnBuilder merged(batch.row_count);
  Arena arena;
  for (const uint32_t row : batch.rows) {
    const Shapes::List fields = batch.shapes.vary() ? batch.shapes.list_of(row) : found;
    const auto present = std::ranges::find_first_of(found, fields);
    if (present != found.end() && batch.columns[*present].name != name_) {
      const auto other = std::find_first_of(present + 1, found.end(), fields.begin(), fields.end());
      if (other != found.end()) {
        throw Error(
            ErrorClass::usage,
            fmt::format("{} could be the field {} or {}; write one of those", in_quotes(name_),
                        in_quotes(batch.columns[*present].name), in_quotes(batch.columns[*other].name)),
            batch.origin.place(row));
      }
    }
    merged.set(row, present == found.end() ? Value::null() : batch.columns[*present].cells.value(row, arena));
  }
  return merged.finish(batch);
}

Cells Field::require(Batch& batch) const {
  if (const std::optional<Cells> cells = find(batch)) return *cells;
  note_missing(batch);
  return constant_cells(Value::null(), batch);
}

void Field::note_missing(const Batch& batch) const {
  if (memory_->seen) return;
  if (batch.fields_known) fail_unknown(batch.names());
  if (!batch.rows.empty()) note_others(batch);
}

void Field::note_others(const Batch& batch) const {
  const std::lock_guard lock(memory_->mutex);
  for (const Column& column : batch.columns) {
    if (memory_->others.size() < 1000) memory_->others.insert(column.name);
  }
}

bool Field::is_missed() const {
  const std::lock_guard lock(memory_->mutex);
  return !memory_->seen && !memory_->others.empty();
}

void Field::check_seen() const {
  if (is_missed()) fail_unknown({memory_->others.begin(), memory_->others.end()});
}

void Field::fail_unknown(const std::vector<std::string>& known) const {
  fail_usage("no field is named {}{}", in_quotes(name_), suggest(name_, known));
}

std::vector<Field> parse_fields(std::string_view list) {
  std::vector<Field> fields;
  for (const std::string& name : split(list, ',')) {
    if (trim(name).empty())
      fail_usage("{} has an empty name; separate names with single commas", in_quotes(list));
    fields.emplace_back(std::string(trim(name)));
  }
  return fields;
}

void make_names_distinct(std::vector<std::string>& names) {
  for (std::string& name : names) name = std::string(trim(name));
  // A name that is written out keeps it, even against an earlier repeat that would have been given it.
  std::unordered_set<std::string> taken(names.begin(), names.end());
  std::unordered_map<std::string, size_t> last_suffix;
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string base = names[i].empty() ? fmt::format("c{}", i + 1) : names[i];
    if (names[i].empty() ? taken.insert(base).second : !last_suffix.contains(base)) {
      if (!names[i].empty()) last_suffix[base] = 1;
      names[i] = base;
      continue;
    }
    size_t own_suffix = 1;
    size_t& suffix = names[i].empty() ? own_suffix : last_suffix[base];
    do {
      names[i] = fmt::format("{}_{}", base, ++suffix);
    } while (!taken.insert(names[i]).second);
  }
}

}  // namespace filter
