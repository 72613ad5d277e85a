#include "libfilter/stages/stats.hpp"

#include <unordered_map>

#include "libfilter/base/hash.hpp"
#include "libfilter/driver/batch_source.hpp"
#include "libfilter/expr/functions/sum.hpp"
#include "libfilter/ops/distinct.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/record/kept_value.hpp"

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

// The values of one field in one batch, without the nulls.
struct Part {
  uint32_t number;
  std::vector<Value> values;
  std::vector<Value> various;      // without most repeats
  std::vector<Key> keys;           // of those
  std::optional<uint32_t> manner;  // if all are read in one
  std::vector<uint32_t> unseen;    // the positions of those that may tell something new
  Summary summary;
  // Sums are left to the ordered part, because doubles add up differently in other groupings.
  std::vector<Value> numbers;
};

// Values that are read in one manner and have one key also have one type and one place in the order. Under a
// decimal comma, though, 1,5 has the key of the misfit 1.5.
std::optional<uint32_t> manner_of(Value value) {
  const Style style = value.is_textual() ? value.style() : Style();
  if (style.mark == DecimalMark::comma) return std::nullopt;
  return static_cast<uint32_t>(value.kind()) | style.pack() << 8 |
         static_cast<uint32_t>(style.century_from) << 16;
}

// Most fields repeat their values, and a repeat is cheaper to tell by its spelling than by its key.
std::vector<Value> without_most_repeats(std::span<const Value> values) {
  constexpr size_t trial = 128;
  struct Spelling {
    uint32_t hash = 0;
    const Value* value = nullptr;
  };
  std::vector<Spelling> latest(std::min<size_t>(std::bit_ceil(values.size()), 2048));
  std::vector<Value> various;
  various.reserve(values.size());
  for (const Value& value : values) {
    // Unless the first ones all differ.
    if (various.size() == trial && &value == &values[trial]) {
      various.insert(various.end(), values.begin() + trial, values.end());
      break;
    }
    if (value.has_chars()) {
      const uint32_t hash = hash_padded(value.chars());
      Spelling& slot = latest[hash & (latest.size() - 1)];
      if (slot.hash == hash && slot.value != nullptr && slot.value->is_spelled_like_padded(value)) continue;
      slot = {hash, &value};
    }
    various.push_back(value);
  }
  return various;
}

void collect(const Batch& batch, const Cells& cells, Part& part, Arena& arena) {
  part.values.resize(batch.rows.size());
  cells.values(batch.rows, part.values.data(), arena);
  std::erase_if(part.values, [](Value value) { return is_null(value); });
  part.summary.count = part.values.size();
  if (part.values.empty()) return;
  part.various = without_most_repeats(part.values);
  part.keys.resize(part.various.size());
  DistinctCounter::make_keys({&part.number, 1}, part.various, part.keys, arena);
  part.manner = manner_of(part.values[0]);
  if (cells.encoding != Encoding::csv &&
      std::ranges::any_of(part.various, [&](Value value) { return manner_of(value) != part.manner; }))
    part.manner.reset();
}

void summarise(const std::string& name, Part& part, Arena& arena) {
  Summary& summary = part.summary;
  for (const uint32_t position : part.unseen) {
    const Value value = part.various[position];
    const Value found = as_found_padded(value, arena);
    const Content content = value.is(Kind::cell) ? value.style().content : Content::text;
    summary.note_type(found.is_number() && content == Content::plain_numbers ? "number"
                                                                             : type_name(value, arena));
    if (found.is(Kind::fault)) {
      if (summary.doubt.empty()) summary.doubt = describe_fault(printable(name), value, found);
      continue;
    }
    summary.least.offer(value, found, arena);
    summary.greatest.offer(value, found, arena);
  }
  // There is a mean only if all are numbers.
  part.numbers.reserve(part.values.size());
  for (const Value value : part.values) {
    const Value found = as_found_padded(value, arena);
    if (!found.is_number()) break;
    part.numbers.push_back(found);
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
    for (size_t i = 0; i < used.size(); ++i) collect(batch, batch.columns[used[i]].cells, parts[i], arena);
    turn.in_order([&] {
      for (Part& part : parts) count_distinct(part);
    });
    for (size_t i = 0; i < used.size(); ++i) summarise(batch.columns[used[i]].name, parts[i], arena);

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

  void count_distinct(Part& part) {
    if (part.values.empty()) return;
    std::optional<uint32_t>& manner = manners_.try_emplace(part.number, part.manner).first->second;
    if (manner != part.manner) manner.reset();
    distinct_.add(part.keys, [&](size_t position, bool is_known) {
      if (!is_known || !manner) part.unseen.push_back(static_cast<uint32_t>(position));
    });
  }

  void merge(const Part& part, Turn& turn, Arena& arena) {
    if (part.summary.count == 0) return;
    Total& total = fields_[part.number];
    Summary& all = total.summary;
    all.count += part.summary.count;
    if (!part.summary.type.empty()) all.note_type(part.summary.type);
    if (all.doubt.empty() && !part.summary.doubt.empty())
      turn.note((all.doubt = part.summary.doubt) + "; until then it has no min, max or mean");
    all.least.offer(part.summary.least.value(), as_found(part.summary.least.value(), arena), arena);
    all.greatest.offer(part.summary.greatest.value(), as_found(part.summary.greatest.value(), arena), arena);
    for (const Value number : part.numbers) total.sum.add(number);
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
  std::unordered_map<uint32_t, std::optional<uint32_t>> manners_;  // of all the values of a field
  std::vector<Total> fields_;
  DistinctCounter distinct_;
  uint64_t records_ = 0;
  Dress dress_ = Dress::csv;
};

}  // namespace

std::unique_ptr<Filter> make_stats(Budget budget) { return std::make_unique<Stats>(budget); }

}  // namespace filter
