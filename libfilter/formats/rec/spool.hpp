#pragma once

#include <memory>
#include <optional>

#include "libfilter/driver/stage.hpp"
#include "libfilter/io/output.hpp"

namespace filter {

// Batches put aside in a temporary file, to be read again in the same order.
class Spool {
 public:
  // Takes the batch's turn.
  void append(const Batch& batch, Turn& turn);

  // Null if nothing was appended. Leaves the spool empty. `amend` is applied to each batch, on any thread.
  std::unique_ptr<Source> replay(std::function<void(Batch&)> amend);

 private:
  void write(std::string_view bytes);

  std::optional<TemporaryFile> file_;
};

}  // namespace filter
