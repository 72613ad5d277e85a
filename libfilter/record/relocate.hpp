#pragma once

#include "libfilter/record/batch.hpp"

namespace filter {

// Points a compact batch at a copy of its bytes. Its buffers are the caller's to change.
inline void relocate(Batch& batch, const char* data) {
  for (Column& column : batch.columns) {
    const ptrdiff_t offset = reinterpret_cast<const char*>(column.cells.index) - column.cells.data;
    column.cells.index = reinterpret_cast<const uint32_t*>(data + offset);
    column.cells.data = data;
  }
}

}  // namespace filter
