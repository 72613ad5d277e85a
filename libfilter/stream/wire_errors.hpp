#pragma once

// Errors and bad records, as they travel between processes.

#include <span>
#include <vector>

#include "libfilter/record/batch.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {

inline void put_error(WireWriter& wire, const Error& error) {
  wire.put(error.kind);
  wire.put_text(error.what());
  wire.put_text(error.stage);
  wire.put_text(error.place.file);
  wire.put(error.place.line);
}

inline Error get_error(WireReader& wire) {
  const ErrorClass kind = wire.get_choice(ErrorClass::upstream);
  Error error(kind, std::string(wire.get_text()));
  error.stage = wire.get_text();
  error.place.file = wire.get_text();
  error.place.line = wire.get<uint64_t>();
  return error;
}

inline void put_rejects(WireWriter& wire, std::span<const Reject> rejects) {
  wire.put_count(rejects.size());
  for (const Reject& reject : rejects) {
    put_error(wire, reject.error);
    wire.put_text(reject.record);
  }
}

inline std::vector<Reject> get_rejects(WireReader& wire) {
  std::vector<Reject> rejects;
  for (size_t count = wire.get_count(); count > 0; --count)
    rejects.push_back({get_error(wire), std::string(wire.get_text())});
  return rejects;
}

}  // namespace filter
