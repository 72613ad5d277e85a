#include "libfilter/stages/stats.hpp"

#include <unordered_map>

#include "libfilter/expr/functions/sum.hpp"
#include "libfilter/ops/distinct.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/record/kept_value.hpp"
#include "libfilter/stages/sorted_source.hpp"

namespace filter {
namespace {

// Of one field, in one batch or in all.
struct Summary {
  std::string_view type;  // empty while all is null
  uint64_t count = 0;
  Extreme<false> least;
  Extreme<true> greatest;
  std::string doubt;  // why some value cannot be ordered

  void note_type(std::string_view other) {
    const bool moments = (type == "date" && other == "time") || (type == "time" && other == "date");
    type = type.empty() || type == other ? other : moments ? "time" : "mixed";
  }
};

// Sums are left to the ordered part, because doubles add up differently in other groupings.
struct Part {
  uint32_t number;
  Summary summary;
  std::vector<Value> numbers;
  std::vector<Key> keys;
};

// A cell of the batch that has been dealt with. Most columns repeat a few values, and a repeat is only
// counted.
struct Recent {
  std::string_view text;
  Value found = Value::null();
};

void summarise(const Batch& batch, const Column& column, Part& part, Arena& arena) {
  Summary& summary = part.summary;
  const std::span<Value> values = arena.array<Value>(batch.rows.size());
  column.cells.values(batch.rows, values.data(), arena);
  std::vector<Recent> recents(std::bit_ceil(values.size() / 2 + 1));
  for (const Value value : values) {
    if (is_null(value)) continue;
    ++summary.count;
    // Tagged cells each have a style of their own, so their text does not tell them apart.
    const bool comparable = value.is(Kind::cell) && column.cells.encoding != Encoding::tagged;
    Recent* const recent =
        comparable ? &recents[Key::of(value.chars()).hash & (recents.size() - 1)] : nullptr;
    if (recent != nullptr && !recent->found.is(Kind::null) && recent->text == value.chars()) {
      if (recent->found.is_number()) part.numbers.push_back(recent->found);
      continue;
    }
    part.keys.push_back(DistinctCounter::key_of(part.number, value, arena));
    const Value found = as_found(value, arena);
    if (recent != nullptr) *recent = {value.chars(), found};
    const Content content = value.is(Kind::cell) ? value.style().content : Content::text;
    summary.note_type(found.is_number() && content == Content::plain_numbers ? "number"
                                                                             : type_name(value, arena));
    if (found.is(Kind::fault)) {
      if (summary.doubt.empty()) summary.doubt = describe_fault(printable(column.name), value, found);
      continue;
    }
    summary.least.offer(value, found, arena);
    summary.greatest.offer(value, found, arena);
    if (found.is_number()) part.numbers.push_back(found);
  }
}

class Stats final : public Filter {
 public:
  explicit Stats(Budget budget) : distinct_(budget) {}

  void process(Batch& batch, Turn& turn) override {
    const std::vector<uint32_t> used = batch.used_columns();
    std::vector<Part> parts(used.size());
    turn.in_order([&] {
      for (size_t i = 0; i < used.size(); ++i)
        parts[i].number = numbers_.try_emplace(batch.columns[used[i]].name, numbers_.size()).first->second;
    });
    Arena arena;
    for (size_t i = 0; i < used.size(); ++i) summarise(batch, batch.columns[used[i]], parts[i], arena);

    turn.wait();
    records_ += batch.rows.size();
    if (batch.dress == Dress::jsonl) dress_ = Dress::jsonl;
    for (size_t i = 0; i < used.size(); ++i) {
      if (parts[i].number == fields_.size()) fields_.push_back({.name = batch.columns[used[i]].name});
      merge(parts[i], turn, arena);
    }
    batch.vacate();
  }

  std::unique_ptr<Source> finish() override {
    return make_source([this, done = false]() mutable -> Source::Task {
      if (std::exchange(done, true)) return {};
      return [this](Batch& batch, Turn& /*turn*/) { report(batch); };
    });
  }

 private:
  struct Total {
    std::string name;
    Summary summary;
    Sum sum;
  };

  void merge(const Part& part, Turn& turn, Arena& arena) {
    if (part.summary.count == 0) return;
    Total& total = fields_[part.number];
    Summary& all = total.summary;
    all.count += part.summary.count;
    all.note_type(part.summary.type);
    if (all.doubt.empty() && !part.summary.doubt.empty())
      turn.note((all.doubt = part.summary.doubt) + "; until then it has no min, max or mean");
    all.least.offer(part.summary.least.value(), as_found(part.summary.least.value(), arena), arena);
    all.greatest.offer(part.summary.greatest.value(), as_found(part.summary.greatest.value(), arena), arena);
    for (const Value number : part.numbers) total.sum.add(number);
    distinct_.add(part.keys);
  }

  void report(Batch& batch) {
    const std::vector<std::string> names = {"field",    "type", "count", "nulls",
                                            "distinct", "min",  "max",   "mean"};
    const auto count = [](uint64_t number) { return Value::of_integer(static_cast<int64_t>(number)); };
    RecordBuilder records;
    Arena arena;
    for (uint32_t number = 0; number < fields_.size(); ++number) {
      const auto& [name, summary, sum] = fields_[number];
      const bool ordered = summary.doubt.empty();
      const std::array values = {Value::of_text(name),
                                 Value::of_text(summary.type.empty() ? "null" : summary.type),
                                 count(summary.count),
                                 count(records_ - summary.count),
                                 count(distinct_.count(number)),
                                 ordered ? summary.least.value() : Value::null(),
                                 ordered ? summary.greatest.value() : Value::null(),
                                 sum.count() == summary.count ? sum.mean(arena) : Value::null()};
      for (size_t i = 0; i < names.size(); ++i) records.add(names[i], values[i]);
      records.end_record(0);
    }
    records.finish(batch);
    batch.conform(names);
    batch.dress = dress_;
  }

  std::unordered_map<std::string, uint32_t> numbers_;
  std::vector<Total> fields_;
  DistinctCounter distinct_;
  uint64_t records_ = 0;
  Dress dress_ = Dress::csv;
};

}  // namespace

std::unique_ptr<Filter> make_stats(Budget budget) { return std::make_unique<Stats>(budget); }

}  // namespace filter
