#pragma once

#include "libfilter/driver/stage.hpp"

namespace filter {

// For a filter that has its turn: passes on now what it has held back. The tasks must not use their turns.
inline void emit_all(Source& held, Turn& turn) {
  while (const Source::Task task = held.next()) {
    Batch batch;
    task(batch, turn);
    turn.emit(batch);
  }
}

}  // namespace filter
