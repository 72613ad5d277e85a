#include "libfilter/stages/two_pass.hpp"

#include "libfilter/expr/operands.hpp"
#include "libfilter/formats/rec/spool.hpp"
#include "libfilter/ops/sort_key.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/record/reading.hpp"
#include "libfilter/stages/aggregator.hpp"
#include "libfilter/stages/census.hpp"
#include "libfilter/stages/join.hpp"

namespace filter {
namespace {

class FirstPass final : public Filter {
 public:
  FirstPass(std::function<void(Batch&, Turn&)> study, std::function<void()> conclude)
      : study_(std::move(study)), conclude_(std::move(conclude)) {}

  void process(Batch& batch, Turn& turn) override {
    study_(batch, turn);
    spool_.append(batch, turn);
    batch.vacate();
  }

  std::unique_ptr<Source> finish() override {
    conclude_();
    return spool_.replay([](Batch& /*as it was*/) {});
  }

  void restore(const State& state) override { refuse_to_resume(state, "its aggregates and ranks"); }

 private:
  std::function<void(Batch&, Turn&)> study_;
  std::function<void()> conclude_;
  Spool spool_;
};

// Sorts the records' serial numbers by key and value, ranks them, and sorts them back for the second pass,
// which this filter is.
class Rank final : public Filter {
 public:
  Rank(Assignment call, const std::vector<Field>& keys, Budget budget)
      : name_(std::move(call.name)), keys_(keys), by_value_(budget.share(2)), by_serial_(budget.share(2)) {
    argument_.emplace_back(call.value.children[0], 'o');
    if (call.value.children.size() < 2) return;
    Arena arena;
    const std::string_view direction = constant_argument(call.value, 1, 't', arena).chars();
    if (direction != "asc" && direction != "desc")
      call.value.children[1].refuse(R"(this must be "asc" or "desc")");
    descending_ = direction == "desc";
  }

  void study(Batch& batch, Turn& turn) {
    const Operands operands(argument_, batch);
    Arena arena;
    const std::span<Key> keys = keys_.keys(batch, arena, turn);
    turn.wait();
    for (size_t i = 0; i < keys.size(); ++i, ++studied_) {
      const Value value = for_sorting(as_found(operands[0][i], arena), arena);
      if (value.is(Kind::null)) continue;
      char* const key =
          by_value_.begin_item(grouping_key_size(keys[i]) + longest_sort_key(value) + sizeof studied_);
      char* const key_end = write_sort_key_padded(write_grouping_key(key, keys[i]), value, descending_);
      by_value_.end_item(key_end, write_serial(key_end, studied_));
    }
  }

  void conclude() {
    keys_.check_seen();
    argument_[0].check_fields();
    std::string previous;
    for (int64_t position = 0, rank = 0; const std::optional<Item> item = by_value_.peek(); by_value_.pop()) {
      const std::string_view key = item->key();
      position = previous.starts_with(key.substr(0, grouping_key_size(read_grouping_key(key.data()))))
                     ? position + 1
                     : 1;
      if (key != previous) rank = position;
      previous = key;
      char* const key_end = copy(by_serial_.begin_item(2 * sizeof rank), item->payload());
      by_serial_.end_item(key_end, store(key_end, rank));
    }
  }

  void process(Batch& batch, Turn& turn) override {
    ColumnBuilder column(batch.row_count);
    turn.wait();
    for (const uint32_t row : batch.rows) {
      const std::optional<Item> item = by_serial_.peek();
      const bool ranked = item && read_serial(item->key().data()) == passed_;
      column.set(row, ranked ? Value::of_integer(load<int64_t>(item->payload().data())) : Value::null());
      if (ranked) by_serial_.pop();
      ++passed_;
    }
    batch.set_column({name_, column.finish(batch)});
  }

 private:
  std::string name_;
  KeyFields keys_;
  std::vector<Expression> argument_;
  bool descending_ = false;
  Sorter by_value_;
  Sorter by_serial_;
  uint64_t studied_ = 0;
  uint64_t passed_ = 0;
};

}  // namespace

Stages make_aggregate_fields(const std::vector<Assignment>& calls, const std::vector<Field>& keys,
                             Budget budget) {
  const auto aggregator = std::make_shared<Aggregator>(keys, calls, budget.share(2));
  Stages stages = std::make_unique<FirstPass>(
      [aggregator](Batch& batch, Turn& turn) { aggregator->add(batch, turn); }, [] {});
  stages.append(make_join({keys, keys, JoinKind::left, true, [aggregator] { return aggregator->results(); }},
                          budget.share(2)));
  return stages;
}

Stages make_rank(Assignment call, const std::vector<Field>& keys, Budget budget) {
  auto rank = std::make_unique<Rank>(std::move(call), keys, budget);
  Stages stages =
      std::make_unique<FirstPass>([&self = *rank](Batch& batch, Turn& turn) { self.study(batch, turn); },
                                  [&self = *rank] { self.conclude(); });
  stages.append(std::move(rank));
  return stages;
}

}  // namespace filter
