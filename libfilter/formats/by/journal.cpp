#include "libfilter/formats/by/journal.hpp"

#include "libfilter/stream/wire.hpp"

namespace filter {

void note_additions(PartialFile& journal, std::span<const Addition> additions) {
  WireWriter entry;
  for (const Addition& addition : additions) {
    entry.put(addition.file);
    entry.put(addition.records);
    for (const std::string_view text : {addition.text, addition.key, addition.path}) entry.put_text(text);
  }
  WireWriter size;
  size.put<uint64_t>(entry.bytes().size());
  journal.append(size.bytes());
  journal.append(entry.bytes());
}

void replay_additions(const PartialFile& journal, const std::function<void(const Addition&)>& take) {
  for (uint64_t offset = 0; offset < journal.size();) {
    const auto size = load<uint64_t>(journal.read(offset, sizeof(uint64_t)).data());
    const std::string bytes = journal.read(offset + sizeof size, size);
    offset += sizeof size + size;
    for (WireReader entry(bytes); !entry.rest().empty();) {
      take({entry.get<uint32_t>(), entry.get<uint64_t>(), entry.get_text(), entry.get_text(),
            entry.get_text()});
    }
  }
}

}  // namespace filter
