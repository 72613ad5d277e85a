#include "libfilter/ops/grouper.hpp"

#include <algorithm>

#include "libfilter/base/unicode.hpp"
#include "libfilter/ops/key_table.hpp"
#include "libfilter/ops/packed_value.hpp"
#include "libfilter/ops/sort_key.hpp"

namespace filter {

// The groups that are in memory.
class Grouper::Table {
 public:
  // Half the budget is for the table, and the rest for the aggregates that need every value.
  Table(size_t key_fields, std::span<const Aggregation> aggregations, Budget budget)
      : key_fields_(key_fields), memory_(budget.memory / 2) {
    const auto holistic = static_cast<size_t>(std::ranges::count_if(aggregations, &Aggregation::is_holistic));
    for (const Aggregation& aggregation : aggregations)
      accumulators_.push_back(make_accumulator(aggregation, budget.share(2 * std::max<size_t>(holistic, 1))));
  }

  bool is_full() const { return keys_.size() > 0 && keys_.memory() > room(); }

  // Takes the rows [begin, end). Calls refused(row) for those of a new key that finds no room, unless it
  // `must` be taken, and admitted(row) for the first of each group.
  template <typename Refused, typename Admitted>
  void add(const Input& input, size_t begin, size_t end, bool must, Refused refused, Admitted admitted) {
    // Once one key has been refused, none may be admitted, or it would overtake that one.
    closed_ = !must && (closed_ || is_full());
    const std::span<const Key> keys = input.keys.subspan(begin, end - begin);
    groups_.resize(keys.size());
    rows_.clear();
    if (closed_) {
      keys_.find(keys, groups_);
      for (size_t i = 0; i < keys.size(); ++i)
        groups_[i] == KeyTable::absent ? refused(begin + i) : rows_.push_back(begin + i);
      std::erase(groups_, KeyTable::absent);
    } else {
      keys_.insert(keys, groups_);
      for (size_t i = 0; firsts_.size() < keys_.size(); ++i) {
        if (groups_[i] != firsts_.size()) continue;
        keep_first(input, begin + i);
        admitted(begin + i);
      }
    }
    std::vector<Value> picked(rows_.size());
    for (size_t a = 0; a < accumulators_.size(); ++a) {
      const Values all = input.arguments[a];
      std::ranges::transform(rows_, picked.begin(), [&](size_t row) { return all[row]; });
      accumulators_[a]->add(
          groups_, keys_.size(),
          closed_ ? Values{picked.data(), SIZE_MAX} : Values{all.data + (begin & all.mask), all.mask});
    }
  }

  bool next(Group& group, Arena& arena) {
    // With no keys there is one group, even of no records.
    if (taken_ == std::max<size_t>(firsts_.size(), key_fields_ == 0 ? 1 : 0)) return false;
    group.values.clear();
    if (taken_ < firsts_.size()) {
      group.place = load<uint64_t>(firsts_[taken_]);
      const char* from = firsts_[taken_] + sizeof(uint64_t);
      for (size_t field = 0; field < key_fields_; ++field) group.values.push_back(unpack_value(from));
    }
    for (const auto& accumulator : accumulators_) {
      const Value value = group.values.emplace_back(accumulator->result(taken_, arena));
      if (!value.is(Kind::fault)) continue;
      const std::string key =
          key_fields_ == 0 ? "all the records" : in_quotes(text_of(group.values[0], arena));
      fail(ErrorClass::eval, "an aggregate of {} {}; filter out its extreme values", key, value.reason());
    }
    ++taken_;
    return true;
  }

 private:
  // What is left for the keys.
  size_t room() const {
    size_t used = first_values_.capacity() + 4 * firsts_.capacity() * sizeof(const char*);
    for (const auto& accumulator : accumulators_) used += accumulator->memory();
    return memory_ - std::min(used, memory_);
  }

  void keep_first(const Input& input, size_t row) {
    size_t size = sizeof(uint64_t);
    values_.clear();
    for (size_t field = 0; field < key_fields_; ++field)
      size += packed_size(values_.emplace_back(input.key_value(row, field)));
    scratch_.resize(std::max(scratch_.size(), size));
    char* to = store(scratch_.data(), input.place(row));
    for (const Value value : values_) to = pack_value(to, value);
    firsts_.push_back(first_values_.copy({scratch_.data(), to}).data());
  }

  size_t key_fields_;
  size_t memory_;
  KeyTable keys_;
  bool closed_ = false;
  std::vector<std::unique_ptr<Accumulator>> accumulators_;
  Arena first_values_;
  std::vector<const char*> firsts_;  // for each group, the place and the key values of its first row
  uint32_t taken_ = 0;

  std::vector<uint32_t> groups_;
  std::vector<size_t> rows_;
  std::vector<Value> values_;
  std::string scratch_;
};

Grouper::Grouper(size_t key_fields, std::vector<Aggregation> aggregations, Budget budget)
    : key_fields_(key_fields),
      aggregations_(std::move(aggregations)),
      budget_(budget),
      table_(std::make_unique<Table>(key_fields, aggregations_, budget)) {}

Grouper::~Grouper() = default;

void Grouper::add(const Input& input) {
  // In steps, so that one batch of short rows cannot take the table far past its budget.
  constexpr size_t step = 2048;
  for (size_t begin = 0; begin < input.keys.size(); begin += step) {
    table_->add(
        input, begin, std::min(begin + step, input.keys.size()), false,
        [&](size_t row) { put_aside(input, row); }, [](size_t /*row*/) {});
  }
}

// The payload is a serial number, the place, the key values and the arguments.
void Grouper::put_aside(const Input& input, size_t row) {
  if (!overflow_) overflow_ = std::make_unique<Sorter>(budget_.share(3));
  size_t size = grouping_key_size(input.keys[row]) + 2 * sizeof(uint64_t);
  for (size_t field = 0; field < key_fields_; ++field) size += packed_size(input.key_value(row, field));
  for (const Values values : input.arguments) size += packed_size(values[row]);
  char* const key_end = write_grouping_key(overflow_->begin_item(size), input.keys[row]);
  char* to = store(store(key_end, serial_++), input.place(row));
  for (size_t field = 0; field < key_fields_; ++field) to = pack_value(to, input.key_value(row, field));
  for (const Values values : input.arguments) to = pack_value(to, values[row]);
  overflow_->end_item(key_end, to);
}

void Grouper::aggregate_overflow() {
  results_ = std::make_unique<Sorter>(budget_.share(3));
  std::unique_ptr<Table> table;
  std::vector<uint64_t> serials;
  const auto sort_back = [&] {
    Group group;
    Arena arena;
    for (const uint64_t serial : std::exchange(serials, {})) {
      arena.clear();
      table->next(group, arena);
      size_t size = 2 * sizeof(uint64_t);
      for (const Value value : group.values) size += packed_size(value);
      char* const key_end = write_serial(results_->begin_item(size), serial);
      char* to = store(key_end, group.place);
      for (const Value value : group.values) to = pack_value(to, value);
      results_->end_item(key_end, to);
    }
    table.reset();
  };

  std::string last_key;
  for (Sorter::Slice slice; !(slice = overflow_->next_slice()).items.empty();) {
    const size_t count = slice.items.size();
    std::vector<Key> keys;
    std::vector<Value> values((key_fields_ + aggregations_.size()) * count);  // column by column
    for (size_t row = 0; row < count; ++row) {
      keys.push_back(read_grouping_key(slice.items[row].key().data()));
      const char* from = slice.items[row].payload().data() + 2 * sizeof(uint64_t);
      for (size_t at = row; at < values.size(); at += count) values[at] = unpack_value(from);
    }
    const auto word = [&](size_t row, size_t which) {
      return load<uint64_t>(slice.items[row].payload().data() + which * sizeof(uint64_t));
    };
    Input input = {keys,
                   {},
                   [&](size_t row, size_t field) { return values[field * count + row]; },
                   [&](size_t row) { return word(row, 1); }};
    for (size_t a = 0; a < aggregations_.size(); ++a)
      input.arguments.push_back({&values[(key_fields_ + a) * count], SIZE_MAX});
    const auto add_rows = [&](size_t begin, size_t end) {
      if (!table) table = std::make_unique<Table>(key_fields_, aggregations_, budget_.share(3));
      table->add(
          input, begin, end, true, [](size_t /*row*/) {},
          [&](size_t row) { serials.push_back(word(row, 0)); });
    };

    // A table may be emptied only between two keys.
    const auto boundary = static_cast<size_t>(
        std::ranges::find_if(slice.items, [&](Item item) { return item.key() != last_key; }) -
        slice.items.begin());
    add_rows(0, boundary);
    if (boundary < count && table->is_full()) sort_back();
    add_rows(boundary, count);
    last_key = slice.items.back().key();
  }
  sort_back();
  overflow_.reset();
}

bool Grouper::next(Group& group, Arena& arena) {
  if (table_ && table_->next(group, arena)) return true;
  if (overflow_) {
    table_.reset();
    aggregate_overflow();
  }
  const std::optional<Item> item = results_ ? results_->peek() : std::nullopt;
  if (!item) return false;
  results_->pop();
  group.place = load<uint64_t>(item->payload().data());
  group.values.clear();
  for (const char* from = item->payload().data() + sizeof(uint64_t); from != item->payload().end();)
    group.values.push_back(unpack_value(from));
  return true;
}

}  // namespace filter
