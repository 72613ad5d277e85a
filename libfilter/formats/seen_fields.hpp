#pragma once

// A field that no record has is an error, so a sink that resumes must know which the earlier records had.

#include <span>

#include "libfilter/record/field.hpp"
#include "libfilter/stream/mark.hpp"

namespace filter {

inline void save_seen(std::span<const Field> fields, State& state) {
  for (const Field& field : fields) {
    if (field.was_seen()) state.put("seen " + field.name(), {});
  }
}

inline void restore_seen(std::span<const Field> fields, const State& state) {
  for (const Field& field : fields) {
    if (state.find("seen " + field.name())) field.note_seen();
  }
}

}  // namespace filter
