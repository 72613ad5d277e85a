#include "libfilter/stream/mark.hpp"

#include "libfilter/stream/stored.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

constexpr uint32_t mark_version = 1;

}  // namespace

std::string encode_mark(const Mark& mark) {
  WireWriter wire;
  wire.put(mark_version);
  wire.put_text(mark.source);
  wire.put(mark.read);
  wire.put_text(mark.digest);
  wire.put<uint8_t>(mark.last ? 1 : 0);
  wire.put_count(mark.states.size());
  for (const auto& [name, bytes] : mark.states) {
    wire.put_text(name);
    wire.put_text(bytes);
  }
  wire.put_text(mark.sink);
  for (const uint64_t count : {mark.written, mark.skipped, mark.commits}) wire.put(count);
  wire.put(stored_checksum(wire.bytes()));
  return wire.bytes();
}

Mark decode_mark(std::string_view bytes) {
  const std::string_view body = bytes.substr(0, bytes.size() - std::min(bytes.size(), sizeof(uint64_t)));
  if (body.size() < sizeof mark_version || load<uint64_t>(body.end()) != stored_checksum(body))
    fail(ErrorClass::system, "a saved mark is damaged, so the step cannot be resumed; use fjob abandon");
  WireReader wire(body);
  require_stored_version("a saved mark", wire.get<uint32_t>(), mark_version);
  Mark mark;
  mark.source = wire.get_text();
  mark.read = wire.get<uint64_t>();
  mark.digest = wire.get_text();
  mark.last = wire.get<uint8_t>() != 0;
  for (size_t count = wire.get_count(); count > 0; --count) {
    const std::string name(wire.get_text());
    mark.states[name] = wire.get_text();
  }
  mark.sink = wire.get_text();
  for (uint64_t* count : {&mark.written, &mark.skipped, &mark.commits}) *count = wire.get<uint64_t>();
  return mark;
}

void State::put(std::string_view name, std::string bytes) {
  mark_.states[prefix_ + std::string(name)] = std::move(bytes);
}

std::optional<std::string_view> State::find(std::string_view name) const {
  const auto found = mark_.states.find(prefix_ + std::string(name));
  if (found == mark_.states.end()) return std::nullopt;
  return found->second;
}

std::string_view State::get(std::string_view name) const {
  if (const std::optional<std::string_view> bytes = find(name)) return *bytes;
  fail(ErrorClass::system,
       "the step has changed since its last commit, which has nothing on {}; change it back, or start afresh "
       "with fjob abandon",
       name);
}

}  // namespace filter
