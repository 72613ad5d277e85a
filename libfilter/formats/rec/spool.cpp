#include "libfilter/formats/rec/spool.hpp"

#include <unistd.h>

#include "libfilter/driver/batch_source.hpp"
#include "libfilter/formats/rec/rec_source.hpp"
#include "libfilter/record/relocate.hpp"
#include "libfilter/stream/frame.hpp"

namespace filter {

void Spool::append(const Batch& batch, Turn& turn) {
  if (claimed_ < memory_) {
    auto [packed, size] = compact(batch);
    claimed_ += size + sizeof(Held) + 2 * sizeof(Column) * packed.columns.size() + 16 * packed.rows.size() +
                packed.shapes.words().size() * sizeof(uint64_t);
    // In whole entries of the index, so that the next one is aligned.
    Store::Kept kept = store_.keep({packed.buffers[0]->data(), (size + 3) / 4 * 4});
    relocate(packed, kept.bytes.data());
    packed.buffers.clear();
    turn.wait();
    held_.push_back({std::move(packed), std::move(kept), appended_++});
    return;
  }
  const OutgoingFrame frame = make_batch_frame(batch);
  turn.wait();
  ++appended_;
  if (!file_) {
    file_.emplace();
    write(stream_first_line);
  }
  write(frame.head);
  write(frame.data);
}

std::unique_ptr<Source> Spool::replay(std::function<void(Batch&)> amend) {
  if (std::exchange(appended_, 0) == 0) return nullptr;
  claimed_ = 0;
  store_.release();
  return make_source([held = std::exchange(held_, {}), file = std::shared_ptr(replay_file()),
                      amend = std::move(amend), position = uint64_t{0}]() mutable -> Source::Task {
    Source::Task task;
    if (!held.empty() && held.front().position == position) {
      // Into a pooled buffer, which can be lent to the next process.
      task = [next = std::move(held.front())](Batch& batch, Turn& /*turn*/) mutable {
        batch = std::move(next.batch);
        batch.buffers = {Buffer::allocate(next.kept.bytes.size())};
        copy(batch.buffers[0]->data(), next.kept.bytes);
        relocate(batch, batch.buffers[0]->data());
      };
      held.pop_front();
    } else if (file) {
      task = file->next();
    }
    ++position;
    if (!task) return {};
    return [&amend, task = std::move(task)](Batch& batch, Turn& turn) {
      task(batch, turn);
      batch.live = false;
      amend(batch);
    };
  });
}

std::unique_ptr<Source> Spool::replay_file() {
  if (!file_) return nullptr;
  write(make_frame(FrameType::end).head);
  TemporaryFile file = std::move(*file_);
  file_.reset();
  if (lseek(file.descriptor.get(), 0, SEEK_SET) != 0) fail_errno("cannot read", file.name);
  return make_rec_source(std::move(file.descriptor), file.name);
}

void Spool::write(std::string_view bytes) { write_all(file_->descriptor.get(), bytes, file_->name); }

}  // namespace filter
