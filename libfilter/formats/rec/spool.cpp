#include "libfilter/formats/rec/spool.hpp"

#include <unistd.h>

#include "libfilter/formats/rec/rec_source.hpp"
#include "libfilter/stream/frame.hpp"

namespace filter {
namespace {

class AmendedSource final : public Source {
 public:
  AmendedSource(std::unique_ptr<Source> source, std::function<void(Batch&)> amend)
      : source_(std::move(source)), amend_(std::move(amend)) {}

  Task next() override {
    Task task = source_->next();
    if (!task) return {};
    return [this, task = std::move(task)](Batch& batch, Turn& turn) {
      task(batch, turn);
      batch.live = false;
      amend_(batch);
    };
  }

 private:
  std::unique_ptr<Source> source_;
  std::function<void(Batch&)> amend_;
};

}  // namespace

void Spool::append(const Batch& batch, Turn& turn) {
  const OutgoingFrame frame = make_batch_frame(batch);
  turn.wait();
  if (!file_) {
    file_.emplace();
    write(stream_first_line);
  }
  write(frame.head);
  write(frame.data);
}

std::unique_ptr<Source> Spool::replay(std::function<void(Batch&)> amend) {
  if (!file_) return nullptr;
  write(make_frame(FrameType::end).head);
  TemporaryFile file = std::move(*file_);
  file_.reset();
  if (lseek(file.descriptor.get(), 0, SEEK_SET) != 0) fail_errno("cannot read", file.name);
  return std::make_unique<AmendedSource>(make_rec_source(std::move(file.descriptor), file.name),
                                         std::move(amend));
}

void Spool::write(std::string_view bytes) { write_all(file_->descriptor.get(), bytes, file_->name); }

}  // namespace filter
