#include "libfilter/stages/two_pass.hpp"

#include "libfilter/expr/operands.hpp"
#include "libfilter/formats/rec/spool.hpp"
#include "libfilter/ops/sort_key.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/record/compare.hpp"
#include "libfilter/stages/aggregator.hpp"
#include "libfilter/stages/census.hpp"
#include "libfilter/stages/join.hpp"

namespace filter {
namespace {

// What is learnt from the records in the first pass.
struct Study {
  std::function<void(Batch&, Turn&)> take;
  std::function<void(Demand&)> add_fields_to;
  std::function<void()> conclude = [] {};
};

class FirstPass final : public Filter {
 public:
  FirstPass(Study study, size_t memory) : study_(std::move(study)), spool_(memory) {}

  void process(Batch& batch, Turn& turn) override {
    study_.take(batch, turn);
    later_.get()->trim(batch);
    spool_.append(batch, turn);
    batch.vacate();
  }

  Demand demand(Demand later) override {
    later_.set(later);
    study_.add_fields_to(later);
    return {std::move(later.fields)};
  }

  std::unique_ptr<Source> finish() override {
    study_.conclude();
    // The first batches may have come before the demand, and all are best alike.
    return spool_.replay([later = later_.get()](Batch& batch) { later->trim(batch); });
  }

  void restore(const State& state) override { refuse_to_resume(state, "its aggregates and ranks"); }

 private:
  Study study_;
  LatestDemand later_;
  Spool spool_;
};

// Sorts the records' serial numbers by key and value, and ranks them. For the second pass, which this filter
// is, as many ranks as fit lie in an array by serial number, and the rest are sorted back.
class Ranking final : public Filter {
 public:
  Ranking(Assignment call, const std::vector<Field>& keys, Budget budget)
      : name_(std::move(call.name)),
        keys_(keys),
        by_value_(budget.share(2)),
        by_serial_(budget.share(4)),
        most_ranks_(budget.memory / 4 / sizeof(int64_t)) {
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
    uint64_t serial = 0;
    turn.in_order([&] { serial = std::exchange(studied_, studied_ + batch.rows.size()); });
    Arena arena;
    const std::span<Key> keys = keys_.keys(batch, arena, turn);
    const bool keyed = !keys_.fields().empty();
    Items items;
    for (size_t i = 0; i < keys.size(); ++i, ++serial) {
      const Value value = for_sorting(as_found_padded(operands[0][i], arena), arena);
      if (value.is(Kind::null)) continue;
      char* const key =
          items.begin_item(grouping_key_size(keys[i]) + longest_sort_key(value) + sizeof serial);
      char* const key_end =
          write_sort_key_padded(keyed ? write_grouping_key(key, keys[i]) : key, value, descending_);
      items.end_item(key_end, write_serial(key_end, serial));
    }
    Sorter::Chunk chunk = by_value_.prepare(items.bytes());
    turn.wait();
    by_value_.add(std::move(chunk));
  }

  void add_fields_to(Demand& demand) const {
    demand.add(keys_.fields());
    argument_[0].add_fields_to(demand);
  }

  void conclude() {
    keys_.check_seen();
    argument_[0].check_fields();
    ranks_.resize(std::min<uint64_t>(studied_, most_ranks_));
    std::string previous;
    for (int64_t position = 0, rank = 0; const std::optional<Item> item = by_value_.peek(); by_value_.pop()) {
      const std::string_view key = item->key();
      position = keys_.fields().empty() ||
                         previous.starts_with(key.substr(0, grouping_key_size(read_grouping_key(key.data()))))
                     ? position + 1
                     : 1;
      if (key != previous) {
        rank = position;
        previous = key;
      }
      if (const uint64_t serial = read_serial(item->payload().data()); serial < ranks_.size()) {
        ranks_[serial] = rank;
        continue;
      }
      char* const key_end = copy(by_serial_.begin_item(2 * sizeof rank), item->payload());
      by_serial_.end_item(key_end, store(key_end, rank));
    }
  }

  void process(Batch& batch, Turn& turn) override {
    ColumnBuilder column(batch.row_count);
    turn.wait();
    for (const uint32_t row : batch.rows) {
      const int64_t rank = take_rank(passed_++);
      column.set(row, rank > 0 ? Value::of_integer(rank) : Value::null());
    }
    batch.set_column({name_, column.finish(batch)});
  }

  Demand demand(Demand later) override { return later; }

 private:
  // Zero for a record that has none.
  int64_t take_rank(uint64_t serial) {
    if (serial < ranks_.size()) return ranks_[serial];
    const std::optional<Item> item = by_serial_.peek();
    if (!item || read_serial(item->key().data()) != serial) return 0;
    by_serial_.pop();
    return load<int64_t>(item->payload().data());
  }

  std::string name_;
  KeyFields keys_;
  std::vector<Expression> argument_;
  bool descending_ = false;
  Sorter by_value_;
  Sorter by_serial_;
  size_t most_ranks_;
  std::vector<int64_t> ranks_;
  uint64_t studied_ = 0;
  uint64_t passed_ = 0;
};

}  // namespace

Stages make_aggregate_fields(const std::vector<Assignment>& calls, const std::vector<Field>& keys,
                             Budget budget) {
  const auto aggregator = std::make_shared<Aggregator>(keys, calls, budget.share(3));
  Stages stages = std::make_unique<FirstPass>(Study{std::bind_front(&Aggregator::add, aggregator),
                                                    std::bind_front(&Aggregator::add_fields_to, aggregator)},
                                              budget.share(3).memory);
  stages.append(
      make_join({keys, keys, JoinKind::left, true, [aggregator] { return aggregator->results(); }, true},
                budget.share(3)));
  return stages;
}

Stages make_rank(Assignment call, const std::vector<Field>& keys, Budget budget) {
  auto rank = std::make_unique<Ranking>(std::move(call), keys, budget.share(2));
  Stages stages = std::make_unique<FirstPass>(Study{std::bind_front(&Ranking::study, rank.get()),
                                                    std::bind_front(&Ranking::add_fields_to, rank.get()),
                                                    std::bind_front(&Ranking::conclude, rank.get())},
                                              budget.share(2).memory);
  stages.append(std::move(rank));
  return stages;
}

}  // namespace filter
