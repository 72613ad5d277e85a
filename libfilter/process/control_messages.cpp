#include "libfilter/process/control_messages.hpp"

namespace filter {

void put_terms(WireWriter& wire, const Terms& terms) {
  wire.put_text(terms.visit);
  wire.put(terms.chunk);
  wire.put_count(terms.skippable.size());
  for (const ErrorClass kind : terms.skippable) wire.put(kind);
  put_flag(wire, terms.trace);
  put_flag(wire, terms.stats);
}

Terms get_terms(WireReader& wire) {
  Terms terms;
  terms.visit = wire.get_text();
  terms.chunk = wire.get<uint64_t>();
  for (size_t count = wire.get_count(); count > 0; --count)
    terms.skippable.insert(wire.get_choice(ErrorClass::upstream));
  terms.trace = get_flag(wire);
  terms.stats = get_flag(wire);
  return terms;
}

void put_ends(WireWriter& wire, std::span<const LineEnd> ends) {
  wire.put_count(ends.size());
  for (const LineEnd& end : ends) {
    wire.put_text(end.route);
    wire.put_text(end.mark ? encode_mark(*end.mark) : "");
    put_flag(wire, end.receipt.has_value());
    if (!end.receipt) continue;
    wire.put(end.receipt->kind);
    wire.put_text(end.receipt->place);
    wire.put_text(end.receipt->key);
  }
}

std::vector<LineEnd> get_ends(WireReader& wire) {
  std::vector<LineEnd> ends(wire.get_count());
  for (LineEnd& end : ends) {
    end.route = wire.get_text();
    if (const std::string_view mark = wire.get_text(); !mark.empty()) end.mark = decode_mark(mark);
    if (!get_flag(wire)) continue;
    end.receipt = {wire.get_choice(Receipt::Kind::postgres), std::string(wire.get_text()),
                   std::string(wire.get_text())};
  }
  return ends;
}

}  // namespace filter
