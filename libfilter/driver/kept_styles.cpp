#include "libfilter/driver/kept_styles.hpp"

#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

std::string file_of(const Batch& batch) { return batch.origin.files.empty() ? "" : batch.origin.files[0]; }

bool is_decided(DecimalMark mark) { return mark == DecimalMark::point || mark == DecimalMark::comma; }
bool is_decided(DateOrder order) { return order != DateOrder::open; }

// What was open may be settled now: that is the remedy for an ambiguous cell.
template <typename Choice>
bool keep(Choice before, Choice& now) {
  if (!is_decided(before)) return true;
  if (!is_decided(now)) now = before;
  return now == before;
}

}  // namespace

std::string KeptStyles::describe(const Batch& batch) {
  WireWriter wire;
  wire.put_text(file_of(batch));
  for (const Column& column : batch.columns) {
    if (column.cells.encoding == Encoding::tagged) continue;
    wire.put_text(column.name);
    wire.put(column.cells.style.pack());
  }
  return wire.bytes();
}

void KeptStyles::add(std::string_view description) {
  WireReader wire(description);
  std::map<std::string, Style>& styles = by_file_[std::string(wire.get_text())];
  while (!wire.rest().empty()) {
    const std::string name(wire.get_text());
    styles[name] = Style::unpack(wire.get<uint8_t>(), 0);
  }
}

const std::string* KeptStyles::impose(Batch& batch) const {
  const auto file = by_file_.find(file_of(batch));
  if (file == by_file_.end()) return nullptr;
  for (Column& column : batch.columns) {
    const auto found = file->second.find(column.name);
    if (found == file->second.end() || column.cells.encoding == Encoding::tagged) continue;
    const Style& before = found->second;
    Style& now = column.cells.style;
    // Only the user makes a column verbatim.
    if (before.content != Content::verbatim && now.content != Content::verbatim) now.content = before.content;
    if (!keep(before.mark, now.mark) || !keep(before.order, now.order)) return &column.name;
  }
  return nullptr;
}

}  // namespace filter
