#include "libfilter/driver/committer.hpp"

#include <algorithm>
#include <tuple>

#include "libfilter/driver/last_mark.hpp"

namespace filter {

Committer::Committer(std::unique_ptr<Sink> sink, const LineEnd* end, std::function<Mark()> last_mark,
                     Supervisor& supervisor)
    : sink_(std::move(sink)), last_mark_(std::move(last_mark)), supervisor_(supervisor) {
  name = sink_->name;
  seat = sink_->seat;
  skips = sink_->skips;
  if (end == nullptr) return;
  end_ = *end;
  counts_ = end->mark.value_or(Mark());
}

void Committer::take(Reject reject) {
  // They wait for the commit so that those of all stages can be put in input order, but not without bound.
  constexpr size_t most_held = 8 << 20;
  rejects_size_ += sizeof reject + reject.record.size() + std::string_view(reject.error.what()).size();
  rejects_.push_back(std::move(reject));
  if (rejects_size_ > most_held) settle_rejects();
}

void Committer::write(Batch& batch, Turn& turn) {
  if (!end_) return sink_->write(batch, turn);
  if (batch.baggage.mark) {
    turn.wait();
    return commit_at(*batch.baggage.mark);
  }
  const size_t records = batch.rows.size();
  sink_->write(batch, turn);
  turn.wait();
  counts_.written += records - batch.rejects.size();
}

void Committer::commit() {
  if (end_) return commit_at(last_mark_());
  write_last_mark(*sink_, last_mark_());
  sink_->commit();
}

void Committer::settle_rejects() {
  if (rejects_.empty()) return;
  std::ranges::stable_sort(rejects_, {}, [](const Reject& reject) {
    return std::tie(reject.error.place.file, reject.error.place.line);
  });
  supervisor_.skipped(end_->route, rejects_);
  counts_.skipped += rejects_.size();
  rejects_.clear();
  rejects_size_ = 0;
}

void Committer::commit_at(Mark mark) {
  settle_rejects();
  mark.sink = end_->route;
  mark.written = counts_.written;
  mark.skipped = counts_.skipped;
  mark.commits = ++counts_.commits;
  // A source that was stopped early has not said how far it came.
  if (mark.source.empty()) mark.read = std::max({mark.read, counts_.read, mark.written + mark.skipped});
  if (end_->receipt) {
    sink_->commit_with(encode_mark(mark), mark.last);
  } else if (mark.last) {
    sink_->commit();
  }
  supervisor_.committed(mark);
}

}  // namespace filter
