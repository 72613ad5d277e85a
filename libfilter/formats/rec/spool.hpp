#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>

#include "libfilter/driver/stage.hpp"
#include "libfilter/io/output.hpp"
#include "libfilter/ops/store.hpp"

namespace filter {

// Batches put aside, to be read again in the same order. Those that do not fit `memory` go to a temporary
// file.
class Spool {
 public:
  explicit Spool(size_t memory = 0) : memory_(memory), store_(memory) {}

  // Takes the batch's turn.
  void append(const Batch& batch, Turn& turn);

  // Null if nothing was appended. Leaves the spool empty. `amend` is applied to each batch, on any thread.
  std::unique_ptr<Source> replay(std::function<void(Batch&)> amend);

 private:
  struct Held {
    Batch batch;  // compact, and pointing into `kept`
    Store::Kept kept;
    uint64_t position;
  };

  void write(std::string_view bytes);
  std::unique_ptr<Source> replay_file();

  size_t memory_;
  std::atomic<size_t> claimed_ = 0;
  Store store_;
  std::deque<Held> held_;
  uint64_t appended_ = 0;
  std::optional<TemporaryFile> file_;
};

}  // namespace filter
