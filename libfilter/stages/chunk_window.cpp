#include "libfilter/stages/chunk_window.hpp"

#include <algorithm>

namespace filter {
namespace {

// A source inside the pipeline calls its input "stdin", so ours goes there under another name.
constexpr std::string_view own_input = "stdin";
constexpr std::string_view own_input_abroad = "/dev/stdin";

// Gives what comes of a chunk the places that the user knows. Text that has passed through a foreign program
// has lost its lines, and the chunk is all that can be named.
class Places {
 public:
  explicit Places(const Chunk& chunk) : start_(chunk.place()), records_(chunk.records()) {
    if (!start_.file.empty()) start_.file = "the chunk from " + start_.file;
  }

  void mend(Origin& origin, size_t rows) const {
    if (std::ranges::count(origin.files, own_input) == 0) {
      std::ranges::replace(origin.files, own_input_abroad, own_input);
    } else if (start_.file.empty()) {
      origin = {};
    } else {
      origin = {{start_.file}, start_.line, std::vector<uint64_t>(rows)};
    }
  }

  void mend(Error& error) const {
    if (error.place.file == own_input_abroad) {
      error.place.file = own_input;
    } else if (error.place.file == own_input ||
               (error.place.file.empty() && error.kind != ErrorClass::usage && records_ > 0)) {
      error.place = start_;
    }
  }

 private:
  Place start_;
  size_t records_;
};

}  // namespace

ChunkWindow::~ChunkWindow() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wanted_.notify_all();
  runner_.cancel();
  for (std::thread& thread : threads_) thread.join();
}

void ChunkWindow::push(Chunk chunk) {
  if (threads_.size() < std::min(jobs_, ++chunks_)) threads_.emplace_back([this] { work(); });
  const std::lock_guard lock(mutex_);
  slots_.push_back({true, std::move(chunk)});
  unstarted_.push_back(&slots_.back());
  wanted_.notify_one();
}

void ChunkWindow::push(Baggage baggage) {
  slots_.push_back({false, {}, Result{.baggage = std::move(baggage)}});
}

std::optional<ChunkWindow::Result> ChunkWindow::pop(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  Slot& oldest = slots_.front();
  if (!done_.wait_for(lock, patience, [&] { return oldest.result.has_value(); })) return std::nullopt;
  std::optional<Result> result = std::move(oldest.result);
  if (oldest.is_chunk) --chunks_;
  slots_.pop_front();
  return result;
}

void ChunkWindow::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    wanted_.wait(lock, [&] { return closing_ || !unstarted_.empty(); });
    if (closing_) return;
    Slot& slot = *unstarted_.front();
    unstarted_.pop_front();
    lock.unlock();
    Result result;
    try {
      result = run(std::move(slot.chunk));
    } catch (const Cancelled&) {
      // The driver would take that for the end of what is wanted, and commit.
      result.failure.emplace(ErrorClass::transient, "the run was stopped");
    } catch (const std::exception&) {
      result.failure = current_error();
    }
    lock.lock();
    // Nothing behind a failure is wanted.
    if (result.failure) closing_ = true;
    slot.result = std::move(result);
    done_.notify_one();
  }
}

ChunkWindow::Result ChunkWindow::run(Chunk chunk) const {
  const Places places(chunk);
  for (Batch& batch : chunk.batches) std::ranges::replace(batch.origin.files, own_input, own_input_abroad);
  ChunkOutcome outcome = runner_.run(chunk, terms_);
  Result result = {.messages = std::move(outcome.messages)};
  result.failure = std::move(outcome.failure);
  if (result.failure) places.mend(*result.failure);
  // An input without records is run for the names of the fields alone.
  const bool is_hollow = chunk.records() == 0;
  chunk = {};
  result.batches =
      (result.failure ? Chunk::salvage(outcome.before_failure) : Chunk::decode(outcome.records)).batches;
  for (Batch& batch : result.batches) {
    places.mend(batch.origin, batch.row_count);
    batch.live = false;
    if (is_hollow) batch.rows.clear();
  }
  result.skipped = std::move(outcome.skipped);
  for (Reject& reject : result.skipped) places.mend(reject.error);
  return result;
}

}  // namespace filter
