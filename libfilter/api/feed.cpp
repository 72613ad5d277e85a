#include "libfilter/api/feed.hpp"

#include "libfilter/api/handover.hpp"
#include "libfilter/io/descriptor.hpp"
#include "libfilter/record/field.hpp"
#include "libfilter/record/row_table.hpp"

namespace filter {
namespace {

class FedSource final : public Source {
 public:
  FedSource(Handover& handover, const std::atomic<bool>& whole) : handover_(handover), whole_(whole) {}

  Task next() override {
    if (Handover::Maker fed = handover_.take())
      return [make = std::move(fed)](Batch& batch, Turn& /*turn*/) { batch = make(); };
    if (interrupted_) throw Cancelled();
    if (!whole_) fail(ErrorClass::system, "the feed was dropped before its commit()");
    return {};
  }

  void interrupt() override {
    interrupted_ = true;
    handover_.close();
  }

 private:
  Handover& handover_;
  const std::atomic<bool>& whole_;
  std::atomic<bool> interrupted_ = false;
};

}  // namespace

struct Feed::Parts {
  std::vector<std::string> fields;
  KeptRows rows;
  Arena arena;
  uint64_t records = 0;
  bool wanted = true;
  std::atomic<bool> whole = false;
  Handover handover;
};

Feed::Feed(Stages stages, std::vector<std::string> fields, size_t threads)
    : parts_(std::make_unique<Parts>()) {
  if (fields.empty()) fail_usage("a feed needs at least one field");
  make_names_distinct(fields);
  parts_->fields = std::move(fields);
  stages.source = std::make_unique<FedSource>(parts_->handover, parts_->whole);
  stages.source->name = "feed";
  parts_->handover.start(std::move(stages), threads);
}

Feed::Feed(Feed&& other) noexcept = default;
Feed& Feed::operator=(Feed&& other) noexcept = default;
Feed::~Feed() = default;

bool Feed::add(std::span<const Datum> values) {
  Parts& parts = *parts_;
  if (parts.whole) fail_usage("the feed has been committed");
  if (values.size() != parts.fields.size())
    fail_usage("the feed has {} fields, and this record has {}", parts.fields.size(), values.size());
  if (!parts.wanted) return false;
  // All are checked first, so that a refused one leaves no half of a record.
  parts.arena.clear();
  const std::span<Value> checked = parts.arena.array<Value>(values.size());
  for (size_t i = 0; i < values.size(); ++i) checked[i] = values[i].value(parts.fields[i], parts.arena);
  parts.rows.add(checked, ++parts.records);
  return !parts.rows.is_full() || send(false);
}

bool Feed::flush() { return send(true); }

void Feed::commit() {
  if (!parts_->whole && (!parts_->rows.empty() || parts_->records == 0)) send(false);
  parts_->whole = true;
  parts_->handover.close();
  parts_->handover.finish();
}

bool Feed::send(bool live) {
  const auto rows = std::make_shared<KeptRows>(std::exchange(parts_->rows, {}));
  const auto make = [rows, live, &fields = parts_->fields] {
    Batch batch = rows->to_batch(fields);
    batch.origin.files = {"feed"};
    batch.live = live;
    return batch;
  };
  if (parts_->handover.put(make)) return true;
  parts_->handover.finish();
  return parts_->wanted = false;
}

}  // namespace filter
