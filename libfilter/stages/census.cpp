#include "libfilter/stages/census.hpp"

#include <set>

#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

// Records whose keys are data have no end of names.
constexpr size_t most_bytes = 64 << 10;

constexpr std::string_view names_entry = "its fields";

}  // namespace

void Census::note(const Batch& batch) {
  const std::lock_guard lock(mutex_);
  alike_ = alike_ && batch.fields_known;
  for (const Column& column : batch.columns) {
    if (bytes_ > most_bytes) return;
    if (names_.insert(column.name).second) bytes_ += column.name.size() + sizeof(uint32_t);
  }
}

void Census::save(State& state) {
  const std::lock_guard lock(mutex_);
  for (const Field& field : fields_) {
    if (field.is_missed()) state.put("missed " + field.name(), {});
    if (field.was_seen() && bytes_ > most_bytes) state.put("seen " + field.name(), {});
  }
  // Those of the tool's first stage: what later stages add, a mended tool may not.
  if (state.find(names_entry)) return;
  WireWriter wire;
  wire.put(static_cast<uint8_t>(alike_));
  for (const std::string& name : std::set(names_.begin(), names_.end())) wire.put_text(name);
  state.put(names_entry, wire.bytes());
}

Batch Census::restore(const State& state) {
  WireReader wire(state.get(names_entry));
  Batch header;
  header.fields_known = wire.get<uint8_t>() != 0;
  while (!wire.rest().empty()) header.columns.push_back({std::string(wire.get_text()), {}});
  if (!header.fields_known) header.shapes.of_row = {header.shapes.add({})};
  note(header);
  for (const Field& field : fields_) {
    if (!field.positions(header).empty() || state.find("seen " + field.name())) field.note_seen();
    if (state.find("missed " + field.name())) field.note_others(header);
  }
  return header;
}

void refuse_to_resume(const State& state, std::string_view what) {
  if (state.find(names_entry)) state.get(what);
}

}  // namespace filter
