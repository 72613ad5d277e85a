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
#include "libfilter/process/packing.hpp"

namespace filter {

// Its value is the version of this protocol.
inline constexpr const char* control_variable = "SLUICE_CONTROL";
inline constexpr std::string_view control_version = "1";

enum class Report : uint8_t { ready, skipped, outdated, committed, failed, tallied };

auto members(Like<Terms> auto& it) { return std::tie(it.visit, it.chunk, it.skippable, it.trace, it.stats); }
auto members(Like<LineEnd> auto& it) { return std::tie(it.route, it.mark, it.receipt); }
auto members(Like<Readiness> auto& it) { return std::tie(it.reads_records, it.writes_records, it.ends); }
auto members(Like<Plan> auto& it) { return std::tie(it.begins_line, it.ends_line, it.ends); }

// A mark travels as it is stored.
void pack(WireWriter& wire, const std::optional<Mark>& mark);
void unpack(WireReader& wire, std::optional<Mark>& mark);

}  // namespace filter
