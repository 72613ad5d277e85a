#include "libfilter/api/results.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "libfilter/api/handover.hpp"
#include "libfilter/api/record_table.hpp"
#include "libfilter/io/descriptor.hpp"

namespace filter {
namespace {

class HandingSink final : public Sink {
 public:
  HandingSink(Handover& handover, Descriptor pipe) : handover_(handover), pipe_(std::move(pipe)) {}

  void write(Batch& batch, Turn& turn) override {
    if (batch.rows.empty()) return;
    turn.wait();
    if (!handover_.put([batch]() mutable { return std::move(batch); })) turn.satisfied();
  }
  void commit() override {}
  int watched_pipe() const override { return pipe_.get(); }

 private:
  Handover& handover_;
  Descriptor pipe_;
};

}  // namespace

struct Results::Parts {
  Handover handover;
  // Of a pipe that carries nothing. Closing it stops a source that is waiting for input.
  Descriptor reading_end;
  FieldsAskedFor asked;
  std::optional<Batch> batch;
  std::optional<RecordTable> table;
  size_t next = 0;
  std::optional<Record> record;
};

Results::Results(Stages stages, size_t threads) : parts_(std::make_unique<Parts>()) {
  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_errno("cannot make a pipe");
  parts_->reading_end = Descriptor(ends[0]);
  stages.sink = std::make_unique<HandingSink>(parts_->handover, Descriptor(ends[1]));
  parts_->handover.start(std::move(stages), threads);
}

Results::Results(Results&& other) noexcept = default;
Results& Results::operator=(Results&& other) noexcept = default;
Results::~Results() = default;

Results::Iterator Results::begin() {
  if (!parts_->record) advance();
  Iterator iterator;
  iterator.results_ = this;
  return iterator;
}

const Record* Results::current() const { return parts_->record ? &*parts_->record : nullptr; }

void Results::advance() {
  Parts& parts = *parts_;
  parts.record.reset();
  if (!parts.batch || parts.next == parts.batch->rows.size()) {
    parts.batch.reset();
    const Handover::Maker make = parts.handover.take();
    if (!make) {
      parts.handover.finish();
      return parts.asked.check_seen();
    }
    parts.table.emplace(parts.batch.emplace(make()), parts.asked);
    parts.next = 0;
  }
  parts.table->scratch.clear();
  parts.record.emplace(*parts.table, parts.batch->rows[parts.next++]);
}

}  // namespace filter
