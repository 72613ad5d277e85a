#include "libfilter/process/control_messages.hpp"

namespace filter {

void pack(WireWriter& wire, const std::optional<Mark>& mark) {
  wire.put_text(mark ? encode_mark(*mark) : "");
}

void unpack(WireReader& wire, std::optional<Mark>& mark) {
  if (const std::string_view bytes = wire.get_text(); !bytes.empty()) mark = decode_mark(bytes);
}

}  // namespace filter
