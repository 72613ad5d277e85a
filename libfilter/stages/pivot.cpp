#include "libfilter/stages/pivot.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "libfilter/base/limits.hpp"
#include "libfilter/expr/across_records.hpp"
#include "libfilter/ops/packed_value.hpp"
#include "libfilter/record/builder.hpp"
#include "libfilter/record/reading.hpp"
#include "libfilter/record/row_table.hpp"
#include "libfilter/stages/aggregator.hpp"
#include "libfilter/stages/census.hpp"

namespace filter {
namespace {

// Going wider is two groupings. The first makes a record of each cell. NameCells packs its column's number
// and its value into one text, the second grouping joins those of each key, and Spread unpacks them.

std::string hidden(std::string_view name) { return std::string(hidden_prefix).append(name); }

Assignment aggregate_call(std::string name, std::string function, const std::string& field) {
  Syntax call = {.kind = Syntax::Kind::call,
                 .name = std::move(function),
                 .source = std::make_shared<const std::string>(field),
                 .end = field.size()};
  if (!field.empty())
    call.children.push_back(
        {.kind = Syntax::Kind::field, .name = field, .source = call.source, .end = field.size()});
  return {std::move(name), std::move(call)};
}

class NameCells final : public Filter {
 public:
  explicit NameCells(PivotOptions options) : options_(std::move(options)) {
    for (const Field& key : options_.keys) fields_.push_back(key.name());
  }

  void process(Batch& batch, Turn& turn) override {
    const size_t keys = options_.keys.size();
    const Cells& names = batch.columns[keys].cells;
    Arena arena;
    ColumnBuilder packed(batch.row_count);
    turn.wait();
    for (const uint32_t row : batch.rows) {
      const Value name = names.value(row, arena);
      if (const std::string_view count = batch.columns[keys + 2].cells.raw(row);
          options_.aggregate.empty() && count != "1") {
        throw Error(ErrorClass::invalid,
                    fmt::format("{} records with this one's key have {} for {}; say how to combine them, as "
                                "with --agg sum or --agg last",
                                count, in_quotes(text_of(name, arena)), printable(options_.names)),
                    batch.origin.place(row));
      }
      const Value value = batch.columns[keys + 1].cells.value(row, arena);
      char* const start = arena.allocate(sizeof(uint32_t) + packed_size(value));
      packed.set(row, Value::of_text({start, pack_value(store(start, position_of(name, arena)), value)}));
    }
    batch.set_column({hidden("cell"), packed.finish(batch)});
  }

  // The keys, then the names in order of first appearance.
  const std::vector<std::string>& fields() const { return fields_; }

 private:
  uint32_t position_of(Value name, Arena& arena) {
    const auto [entry, is_new] = positions_.try_emplace(std::string(key_part(name, arena)), fields_.size());
    if (is_new) fields_.emplace_back(is_null(name) ? "null" : text_of(name, arena));
    if (fields_.size() > limits::fields)
      fail_usage("{} has over {} values, which is the limit for fields", in_quotes(options_.names),
                 limits::fields);
    return entry->second;
  }

  PivotOptions options_;
  std::vector<std::string> fields_;
  std::unordered_map<std::string, uint32_t> positions_;
};

class Spread final : public Filter {
 public:
  Spread(const NameCells& cells, size_t keys) : cells_(cells), keys_(keys) {}

  void process(Batch& batch, Turn& turn) override {
    std::vector<std::string> fields = cells_.fields();
    make_names_distinct(fields);
    const Batch joined = std::exchange(batch, {});
    RecordBuilder records;
    const auto finish_batch = [&] {
      batch = joined.offspring();
      records.finish(batch);
      batch.conform(fields);
    };
    Arena arena;
    for (const uint32_t row : joined.rows) {
      if (records.is_full() || records.records() * fields.size() > 1 << 18) {
        finish_batch();
        turn.emit(batch);
      }
      for (size_t key = 0; key < keys_; ++key)
        records.add(fields[key], joined.columns[key].cells.value(row, arena));
      const std::string_view cells = joined.columns[keys_].cells.raw(row);
      for (const char* from = cells.begin(); from != cells.end();) {
        const auto position = load<uint32_t>(from);
        from += sizeof position;
        records.add(fields[position], unpack_value(from));
      }
      records.end_record(joined.origin.packed(row));
    }
    finish_batch();
  }

 private:
  const NameCells& cells_;
  size_t keys_;
};

class Longer final : public Filter {
 public:
  explicit Longer(PivotOptions options) : options_(std::move(options)), keys_(options_.keys) {
    census_.watch(options_.keys);
    for (const Field& key : options_.keys) fields_.push_back(key.name());
    fields_.insert(fields_.end(), {options_.names, options_.values});
    if (std::unordered_set(fields_.begin(), fields_.end()).size() < fields_.size())
      fail_usage("the keys, --names and --values must all differ");
  }

  void process(Batch& batch, Turn& turn) override {
    census_.note(batch);
    const std::vector<Cells> keys = keys_.find(batch);
    const Batch wide = std::exchange(batch, {});
    std::vector<std::vector<uint32_t>> key_positions;
    key_positions.reserve(keys.size());
    for (const Field& key : options_.keys) key_positions.push_back(key.positions(wide));
    std::vector<uint32_t> row_keys;
    RowTable records(fields_);
    const auto finish_batch = [&] {
      batch = records.finish();
      batch.origin.files = wide.origin.files;
      batch.live = wide.live;
      batch.dress = wide.dress;
    };
    std::vector<Value> record(fields_.size());
    Arena padded;
    std::vector<Value> names;
    names.reserve(wide.columns.size());
    for (const Column& column : wide.columns) names.push_back(Value::of_text(padded.copy(column.name)));
    Arena arena;
    for (const uint32_t row : wide.rows) {
      // Of fields that differ only in case, the record's first match is the key and any other is a value.
      row_keys.clear();
      for (const std::vector<uint32_t>& positions : key_positions) {
        const auto found = wide.shapes.vary()
                               ? std::ranges::find_first_of(positions, wide.shapes.list_of(row))
                               : positions.begin();
        if (found != positions.end()) row_keys.push_back(*found);
      }
      for (size_t key = 0; key < keys.size(); ++key) record[key] = keys[key].value(row, arena);
      wide.for_each_field(row, [&](uint32_t position) {
        const Value value = wide.columns[position].cells.value(row, arena);
        if (std::ranges::count(row_keys, position) > 0 || value.is(Kind::null) ||
            (value.is(Kind::cell) && value.chars().empty() && is_null(value)))
          return;
        record[keys.size()] = names[position];
        record[keys.size() + 1] = value;
        records.add_padded(record, wide.origin.packed(row));
        if (!records.is_full()) return;
        finish_batch();
        turn.emit(batch);
        records = RowTable(fields_);
      });
      arena.clear();
    }
    finish_batch();
  }

  std::unique_ptr<Source> finish() override {
    keys_.check_seen();
    return nullptr;
  }

  bool save(State& state, Turn& /*turn*/) override {
    census_.save(state);
    return true;
  }

  void restore(const State& state) override { census_.restore(state); }

 private:
  PivotOptions options_;
  KeyFields keys_;
  Census census_;
  std::vector<std::string> fields_;
};

}  // namespace

Stages make_wider(const PivotOptions& options, Budget budget) {
  const std::string function = options.aggregate.empty() ? "first" : options.aggregate;
  const AcrossRecords* const known = find_across_records(function);
  if (known == nullptr || !known->is_aggregate || function == "quantile") {
    fail_usage(
        "--agg takes an aggregate of one argument, such as sum, mean, count, min, max, first, last or list, "
        "not {}",
        in_quotes(function));
  }
  std::vector<Field> cell_keys = options.keys;
  cell_keys.emplace_back(options.names);
  Stages stages = make_aggregate(cell_keys,
                                 {aggregate_call(hidden("value"), function, options.values),
                                  aggregate_call(hidden("count"), "count", "")},
                                 budget.share(2));
  auto cells = std::make_unique<NameCells>(options);
  auto spread = std::make_unique<Spread>(*cells, options.keys.size());
  stages.append(std::move(cells));
  stages.append(make_aggregate(options.keys, {aggregate_call(hidden("cells"), "[joined]", hidden("cell"))},
                               budget.share(2)));
  stages.append(std::move(spread));
  return stages;
}

std::unique_ptr<Filter> make_longer(const PivotOptions& options) { return std::make_unique<Longer>(options); }

}  // namespace filter
