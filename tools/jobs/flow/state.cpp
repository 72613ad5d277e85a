#include "tools/jobs/flow/state.hpp"

#include "tools/jobs/packing.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {

auto members(Like<Outcome> auto& it) {
  return std::tie(it.status, it.exit_status, it.total, it.passed, it.ends_job);
}
auto members(Like<VisitState> auto& it) {
  return std::tie(it.id, it.now, it.turn, it.phase, it.outcome, it.mirror, it.plan, it.stamp);
}
auto members(Like<FlowCursor> auto& it) {
  return std::tie(it.owner, it.moves, it.step, it.behind, it.failed, it.so_far, it.previous);
}

namespace {

constexpr uint8_t state_version = 1;

template <typename Stored>
Stored decode(std::string_view bytes) {
  if (const uint8_t found = bytes.empty() ? 0 : bytes[0]; found > state_version) {
    fail(ErrorClass::system,
         "the state of this instance has version {}, and this program reads version {}; upgrade Sluice",
         found, state_version);
  }
  try {
    WireReader wire(bytes);
    if (wire.get<uint8_t>() != state_version) fail_damaged();
    return unpacked<Stored>(wire);
  } catch (const Error&) {
    fail(ErrorClass::system, "the state of this instance is damaged; fjob abandon gives it up");
  }
}

void drop_passwords(Outcome& outcome) {
  outcome.passed = without_passwords(std::move(outcome.passed));
  outcome.exit_status = without_passwords(outcome.exit_status);
}

}  // namespace

std::string encode(VisitState state) {
  drop_passwords(state.outcome);
  if (state.plan) {
    for (Values& values : *state.plan) values = without_passwords(std::move(values));
  }
  return packed(state_version, state);
}

std::string encode(FlowCursor cursor) {
  drop_passwords(cursor.so_far);
  drop_passwords(cursor.previous);
  return packed(state_version, cursor);
}

VisitState decode_visit(std::string_view bytes) { return decode<VisitState>(bytes); }
FlowCursor decode_cursor(std::string_view bytes) { return decode<FlowCursor>(bytes); }

Values without_passwords(Values values) {
  for (auto& [name, value] : values) value = without_passwords(value);
  return values;
}

Counts& operator+=(Counts& counts, const Counts& more) {
  return counts = {counts.read + more.read, counts.written + more.written, counts.skipped + more.skipped,
                   counts.commits + more.commits};
}

Counts operator-(const Counts& counts, const Counts& less) {
  return {counts.read - less.read, counts.written - less.written, counts.skipped - less.skipped,
          counts.commits - less.commits};
}

void merge(Values& values, const Values& newer) {
  for (const auto& [name, value] : newer) values[name] = value;
}

}  // namespace filter
