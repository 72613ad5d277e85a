#include "libfilter/driver/marker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "libfilter/base/unicode.hpp"
#include "libfilter/driver/batch_source.hpp"
#include "libfilter/driver/kept_styles.hpp"
#include "libfilter/driver/record_hash.hpp"
#include "libfilter/io/descriptor.hpp"

namespace filter {
namespace {

constexpr uint64_t default_chunk = 100'000;
constexpr std::chrono::seconds default_pause(1);
constexpr std::string_view styles_name = "styles";

// Takes the records of a batch off its front, good and bad ones in input order.
class Portions {
 public:
  explicit Portions(Batch& batch)
      : rows_(std::exchange(batch.rows, {})), rejects_(std::exchange(batch.baggage.skipped, {})) {}

  void take(size_t count, Batch& into) {
    into.rows.reserve(count);
    for (; count > 0; --count) {
      if (reject_ < rejects_.size() && (row_ == rows_.size() || rejects_[reject_].row <= rows_[row_])) {
        into.baggage.skipped.push_back(std::move(rejects_[reject_++]));
      } else {
        into.rows.push_back(rows_[row_++]);
      }
    }
  }

 private:
  std::vector<uint32_t> rows_;
  std::vector<Reject> rejects_;
  size_t row_ = 0;
  size_t reject_ = 0;
};

class Marker final : public Filter {
 public:
  Marker(Source& source, Marking marking, Supervisor& supervisor)
      : source_(source),
        marking_(std::move(marking)),
        supervisor_(supervisor),
        resumes_(marking_.is_futile ? Source::Resume::never : source.resumes()),
        resumed_at_(marking_.from ? marking_.from->read : 0) {
    for (Mark& mark : marking_.saved) {
      if (const auto styles = State(mark, marking_.route).find(styles_name)) styles_.add(*styles);
      if (mark.digest.empty()) continue;
      if (mark.last) {
        end_ = mark;
      } else {
        stops_[mark.read] = mark.digest;
      }
    }
    if (resumes_ == Source::Resume::by_key && marking_.from) {
      read_ = resumed_at_;
      key_ = marking_.from->digest;
      source.resume_after(key_);
    }
  }

  bool handles_baggage() const override { return true; }

  void process(Batch& batch, Turn& turn) override {
    // One that came through a foreign program belongs to no sink of this line.
    batch.baggage.mark = nullptr;
    if (const std::string* const column = styles_.impose(batch))
      fail_changed(batch, fmt::format("the numbers or dates of {} now read differently", in_quotes(*column)));
    const size_t count = batch.rows.size() + batch.baggage.skipped.size();
    const std::vector<uint64_t> hashes =
        resumes_ == Source::Resume::by_replay ? hash_records(batch) : std::vector<uint64_t>(count);

    turn.wait();
    if (stops_.contains(read_)) mark(batch, turn);
    if (read_ + count < next_mark()) return advance(batch, hashes);
    Portions portions(batch);
    for (std::span<const uint64_t> rest = hashes; !rest.empty();) {
      const uint64_t due = next_mark();
      const size_t size = std::min<uint64_t>(rest.size(), due - read_);
      Batch portion = batch;
      portions.take(size, portion);
      advance(portion, rest.first(size));
      rest = rest.subspan(size);
      turn.emit(portion);
      if (read_ == due) mark(batch, turn);
    }
    batch = {};
  }

  std::unique_ptr<Source> finish() override {
    check({});
    if (const auto stop = stops_.upper_bound(read_); stop != stops_.end())
      fail_from(stop->first, {}, fmt::format("it ends before record {}, which is committed", stop->first));
    Mark last = here();
    if (end_ && end_->digest != last.digest)
      fail_from(end_->read, {}, "it is not what a finished sink has had");
    last.last = true;
    marking_.on_end(last);
    // A source that resumes by key may have had no batch left to bring the saved mark.
    if (stops_.empty()) return nullptr;
    return make_batch_source({carrier({})});
  }

 private:
  void advance(const Batch& batch, std::span<const uint64_t> hashes) {
    if (resumes_ == Source::Resume::by_replay)
      hash_ = std::accumulate(hashes.begin(), hashes.end(), hash_, chain_hash);
    read_ += hashes.size();
    if (end_ && read_ > end_->read)
      fail_from(end_->read, batch, "it has grown, and one of the sinks has finished");
    if (resumes_ == Source::Resume::by_key && !batch.rows.empty())
      key_ = source_.key_of(batch, batch.rows.back());
  }

  // The first chunk never depends on the clock, as a new table takes its types from it.
  uint64_t next_mark() const {
    uint64_t next = UINT64_MAX;
    const bool is_due = marking_.chunk > 0 || read_ < default_chunk || Clock::now() > marked_ + default_pause;
    if (is_due && resumes_ != Source::Resume::never) {
      const uint64_t chunk = marking_.chunk > 0 ? marking_.chunk : default_chunk;
      next = (std::max(read_, resumed_at_) / chunk + 1) * chunk;
    }
    const auto stop = stops_.upper_bound(read_);
    return stop == stops_.end() ? next : std::min(next, stop->first);
  }

  Mark here() const {
    Mark mark = {.source = marking_.route, .read = read_, .digest = key_};
    if (resumes_ == Source::Resume::by_replay) mark.digest = fmt::format("{:016x}", hash_);
    return mark;
  }

  void check(const Batch& batch) const {
    const auto stop = stops_.find(read_);
    if (stop != stops_.end() && stop->second != here().digest)
      fail_from(read_, batch, fmt::format("its first {} records, which are committed, differ", read_));
  }

  void mark(const Batch& batch, Turn& turn) {
    check(batch);
    stops_.erase(read_);
    marked_ = Clock::now();
    Batch vacant = carrier(batch);
    turn.emit(vacant);
  }

  Batch carrier(const Batch& batch) const {
    Batch vacant;
    vacant.baggage.mark = std::make_shared<Mark>(here());
    State(*vacant.baggage.mark, marking_.route).put(styles_name, KeptStyles::describe(batch));
    return vacant;
  }

  // The marks from `position` on no longer fit. A sink beside the stage that failed may have taken the very
  // record that has been mended since.
  [[noreturn]] void fail_from(uint64_t position, const Batch& batch, std::string how) const {
    std::vector<std::string> ahead;
    for (const Mark& mark : marking_.saved) {
      if (!mark.digest.empty() && (mark.last || mark.read >= position)) ahead.push_back(mark.sink);
    }
    if (position > resumed_at_ || !marking_.from) {
      if (supervisor_.will_redo(ahead)) fail(ErrorClass::upstream, "the step begins again");
      how += fmt::format(" (see {})", printable(fmt::format("{}", fmt::join(ahead, " and "))));
    }
    fail_changed(batch, how);
  }

  [[noreturn]] static void fail_changed(const Batch& batch, const std::string& how) {
    throw Error(ErrorClass::system,
                fmt::format("the input has changed since the last commit: {}; put it back, or start afresh "
                            "with fjob abandon",
                            how),
                {batch.origin.files.empty() ? "" : batch.origin.files[0]});
  }

  Source& source_;
  Marking marking_;
  Supervisor& supervisor_;
  Source::Resume resumes_;
  uint64_t resumed_at_;
  KeptStyles styles_;
  std::map<uint64_t, std::string> stops_;  // the saved marks that lie ahead, with their digests
  std::optional<Mark> end_;                // of the input that a finished sink has had
  uint64_t read_ = 0;
  uint64_t hash_ = 0;
  std::string key_;
  Clock::time_point marked_ = Clock::now();
};

}  // namespace

std::unique_ptr<Filter> make_marker(Source& source, Marking marking, Supervisor& supervisor) {
  return std::make_unique<Marker>(source, std::move(marking), supervisor);
}

}  // namespace filter
