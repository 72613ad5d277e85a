#include "libfilter/ops/grouper.hpp"

#include <algorithm>
#include <atomic>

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

  // The groups of some rows.
  struct Numbered {
    size_t begin = 0;
    std::vector<uint32_t> groups;
    std::vector<size_t> rows;  // empty if they are simply those from `begin` on
    size_t group_count = 0;
    std::vector<const char*> copies;  // of the new groups' keys, as KeyTable::insert() gives them
  };

  // Takes the rows [begin, end). Calls refused(row) for those of a new key that finds no room, unless it
  // `must` be taken. Another thread may be in accumulate() meanwhile.
  template <typename Refused>
  Numbered number(const Input& input, size_t begin, size_t end, bool must, Refused refused) {
    // In steps, so that one batch of short rows cannot take the table far past its budget.
    constexpr size_t step = 2048;
    Numbered numbered = {begin, std::vector<uint32_t>(end - begin)};
    for (size_t done = 0; done < end - begin; done += step) {
      const std::span<const Key> keys = input.keys.subspan(begin + done, std::min(step, end - begin - done));
      const std::span<uint32_t> groups = std::span(numbered.groups).subspan(done);
      // Once one key has been refused, none may be admitted, or it would overtake that one.
      closed_ = !must && (closed_ || is_full());
      closed_ ? keys_.find(keys, groups) : keys_.insert(keys, groups, &numbered.copies);
    }
    numbered.group_count = keys_.size();
    if (!closed_) return numbered;
    for (size_t row = begin; row < end; ++row)
      numbered.groups[row - begin] == KeyTable::absent ? refused(row) : numbered.rows.push_back(row);
    std::erase(numbered.groups, KeyTable::absent);
    return numbered;
  }

  // In the order of number().
  void accumulate(const Input& input, const Numbered& numbered) {
    const auto& [begin, groups, rows, group_count, copies] = numbered;
    // Each move holds up every thread, and untouched pages cost nothing.
    if (group_count > firsts_.capacity()) {
      firsts_.reserve(8 * group_count);
      first_values_.reserve(8 * group_count * key_fields_);
    }
    auto copy = copies.begin();
    for (size_t i = 0; firsts_.size() < group_count; ++i) {
      if (groups[i] == firsts_.size()) keep_first(input, rows.empty() ? begin + i : rows[i], *copy++);
    }
    std::vector<Value> picked(rows.size());
    size_t used = first_texts_.capacity() +
                  2 * (firsts_.size() * sizeof(Whence) + first_values_.size() * sizeof(Value));
    for (size_t a = 0; a < accumulators_.size(); ++a) {
      const Values all = input.arguments[a];
      std::ranges::transform(rows, picked.begin(), [&](size_t row) { return all[row]; });
      accumulators_[a]->add(
          groups, group_count,
          rows.empty() ? Values{all.data + (begin & all.mask), all.mask} : Values{picked.data(), SIZE_MAX});
      used += accumulators_[a]->memory();
    }
    used_ = used;
    accumulated_ = group_count;
  }

  uint64_t next_serial() const { return taken_ < firsts_.size() ? firsts_[taken_].serial : UINT64_MAX; }

  bool next(Group& group, Arena& arena) {
    // With no keys there is one group, even of no records.
    if (taken_ == std::max<size_t>(firsts_.size(), key_fields_ == 0 ? 1 : 0)) return false;
    group.values.clear();
    if (taken_ < firsts_.size()) {
      group.first = firsts_[taken_];
      for (size_t field = 0; field < key_fields_; ++field)
        group.values.push_back(first_values_[taken_ * key_fields_ + field]);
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
  // What is left for the keys. The groups that accumulate() has yet to see are guessed at.
  size_t room() const {
    const size_t pending = (keys_.size() - accumulated_) * 128 * (key_fields_ + accumulators_.size());
    return memory_ - std::min(used_ + pending, memory_);
  }

  void keep_first(const Input& input, size_t row, const char* key_copy) {
    firsts_.push_back(input.whence(row));
    const Key& key = input.keys[row];
    for (size_t field = 0; field < key_fields_; ++field) {
      const Value value = input.key_value(row, field);
      // Most cells are their own key, and need not be kept twice.
      const bool is_key = key_copy != nullptr && value.is(Kind::cell) && value.chars().data() == key.data &&
                          value.chars().size() == key.size;
      first_values_.push_back(is_key ? Value::of_cell({key_copy, key.size}, value.style())
                                     : value.kept_in(first_texts_));
    }
  }

  size_t key_fields_;
  size_t memory_;
  KeyTable keys_;
  bool closed_ = false;
  std::vector<std::unique_ptr<Accumulator>> accumulators_;
  LargeVector<Whence> firsts_;       // each group's first row
  LargeVector<Value> first_values_;  // of its key fields
  Arena first_texts_;
  uint32_t taken_ = 0;

  std::atomic<size_t> used_ = 0;         // by the first values and the accumulators
  std::atomic<size_t> accumulated_ = 0;  // groups
};

Grouper::Grouper(size_t key_fields, std::vector<Aggregation> aggregations, Budget budget)
    : key_fields_(key_fields),
      aggregations_(std::move(aggregations)),
      budget_(budget),
      table_(std::make_unique<Table>(key_fields, aggregations_, budget)) {}

Grouper::~Grouper() = default;

void Grouper::add(const Input& input, const InOrder& in_order) {
  Table::Numbered numbered;
  in_order([&] {
    numbered = table_->number(input, 0, input.keys.size(), false, [&](size_t row) { put_aside(input, row); });
  });
  in_order([&] { table_->accumulate(input, numbered); });
}

// The payload is the Whence, the key values and the arguments.
void Grouper::put_aside(const Input& input, size_t row) {
  if (!overflow_) overflow_ = std::make_unique<Sorter>(budget_.share(3));
  size_t size = grouping_key_size(input.keys[row]) + sizeof(Whence);
  for (size_t field = 0; field < key_fields_; ++field) size += packed_size(input.key_value(row, field));
  for (const Values values : input.arguments) size += packed_size(values[row]);
  char* const key_end = write_grouping_key(overflow_->begin_item(size), input.keys[row]);
  char* to = store(key_end, input.whence(row));
  for (size_t field = 0; field < key_fields_; ++field) to = pack_value(to, input.key_value(row, field));
  for (const Values values : input.arguments) to = pack_value(to, values[row]);
  overflow_->end_item(key_end, to);
}

void Grouper::aggregate_overflow() {
  results_ = std::make_unique<Sorter>(budget_.share(3));
  std::unique_ptr<Table> table;
  const auto sort_back = [&] {
    Group group;
    Arena arena;
    for (; table && table->next(group, arena); arena.clear()) {
      size_t size = sizeof(Whence);
      for (const Value value : group.values) size += packed_size(value);
      char* const key_end = write_serial(results_->begin_item(size), group.first.serial);
      char* to = store(key_end, group.first.place);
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
      const char* from = slice.items[row].payload().data() + sizeof(Whence);
      for (size_t at = row; at < values.size(); at += count) values[at] = unpack_value(from);
    }

    Input input = {keys,
                   {},
                   [&](size_t row, size_t field) { return values[field * count + row]; },
                   [&](size_t row) { return load<Whence>(slice.items[row].payload().data()); }};
    for (size_t a = 0; a < aggregations_.size(); ++a)
      input.arguments.push_back({&values[(key_fields_ + a) * count], SIZE_MAX});
    const auto add_rows = [&](size_t begin, size_t end) {
      if (!table) table = std::make_unique<Table>(key_fields_, aggregations_, budget_.share(3));
      table->accumulate(input, table->number(input, begin, end, true, [](size_t /*row*/) {}));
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

// Once the table has given all its groups.
std::optional<Item> Grouper::peek_result() {
  if (overflow_) {
    table_.reset();
    aggregate_overflow();
  }
  return results_ ? results_->peek() : std::nullopt;
}

uint64_t Grouper::next_serial() {
  if (const uint64_t serial = table_ ? table_->next_serial() : UINT64_MAX; serial != UINT64_MAX)
    return serial;
  const std::optional<Item> item = peek_result();
  return item ? read_serial(item->key().data()) : UINT64_MAX;
}

bool Grouper::next(Group& group, Arena& arena) {
  if (table_ && table_->next(group, arena)) return true;
  const std::optional<Item> item = peek_result();
  if (!item) return false;
  results_->pop();
  group.first = {read_serial(item->key().data()), load<uint64_t>(item->payload().data())};
  group.values.clear();
  for (const char* from = item->payload().data() + sizeof(uint64_t); from != item->payload().end();)
    group.values.push_back(unpack_value(from));
  return true;
}

}  // namespace filter
