#pragma once

// What goes over the control socket, which each tool of a pipeline inherits as descriptor 3:
//
//   down  the Terms, and the routes of the process's tools
//   up    in a job, `ready`; then down: its Plan
//   up    `skipped`; then down: an error, or an empty message
//   up    `outdated`; then down: whether those sinks will be redone
//   up    `committed`, `failed`, `tallied`, which get no answer
//
// Hanging up is the request to stop.

#include "libfilter/driver/supervisor.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {

// Its value is the version of this protocol.
inline constexpr const char* control_variable = "SLUICE_CONTROL";
inline constexpr std::string_view control_version = "1";

enum class Report : uint8_t { ready, skipped, outdated, committed, failed, tallied };

void put_terms(WireWriter& wire, const Terms& terms);
Terms get_terms(WireReader& wire);

void put_ends(WireWriter& wire, std::span<const LineEnd> ends);
std::vector<LineEnd> get_ends(WireReader& wire);

inline void put_flag(WireWriter& wire, bool flag) { wire.put<uint8_t>(flag ? 1 : 0); }
inline bool get_flag(WireReader& wire) { return wire.get<uint8_t>() != 0; }

}  // namespace filter
