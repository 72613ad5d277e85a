#include "libfilter/stages/unique.hpp"

#include "libfilter/ops/key_table.hpp"
#include "libfilter/ops/sort_key.hpp"
#include "libfilter/stages/sorted_source.hpp"

namespace filter {
namespace {

// Records flow through until the table is full. From then on those of unknown keys are held, and at the end
// the first of each is found by sorting, and sorted back into its place.
class Unique final : public Filter {
 public:
  Unique(std::vector<Field> keys, Budget budget)
      : keys_(std::move(keys)),
        memory_(budget.memory / 2),
        held_(budget.share(2)),
        firsts_(budget.share(2)) {}

  void process(Batch& batch, Turn& turn) override {
    Arena arena;
    Days days;
    const std::span<Key> keys =
        keys_.fields().empty() ? make_record_keys(batch, arena, days) : keys_.keys(batch, arena, turn);
    const RowPacker::Plan plan = packer_.plan(batch);

    turn.wait();
    keys_.days().admit(std::move(days), batch);
    packer_.note(batch);
    size_t kept = 0;
    table_.number(keys, memory_, [&](size_t i, uint32_t number, bool is_new) {
      const uint32_t row = batch.rows[i];
      if (is_new) batch.rows[kept++] = row;
      if (number != KeyTable::absent) return;
      char* const key_end = write_grouping_key(
          held_.begin_item(grouping_key_size(keys[i]) + sizeof serial_ + plan.most_bytes(row)), keys[i]);
      held_.end_item(key_end, plan.pack(write_serial(key_end, serial_++), row));
    });
    batch.rows.resize(kept);
  }

  std::unique_ptr<Source> finish() override {
    keys_.check_seen();
    if (serial_ == 0) return nullptr;
    table_ = {};
    for (std::string previous; const std::optional<Item> item = held_.peek(); held_.pop()) {
      if (item->key() == previous) continue;
      previous = item->key();
      char* const start = firsts_.begin_item(item->payload().size());
      firsts_.end_item(start + sizeof serial_, copy(start, item->payload()));
    }
    return make_sorted_source(firsts_, packer_);
  }

 private:
  KeyFields keys_;
  size_t memory_;
  KeyTable table_;
  RowPacker packer_;
  Sorter held_;
  Sorter firsts_;
  uint64_t serial_ = 0;
};

}  // namespace

std::unique_ptr<Filter> make_unique_records(std::vector<Field> keys, Budget budget) {
  return std::make_unique<Unique>(std::move(keys), budget);
}

}  // namespace filter
