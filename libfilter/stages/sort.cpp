#include "libfilter/stages/sort.hpp"

#include <atomic>

#include "libfilter/ops/shortlist.hpp"
#include "libfilter/ops/sort_key.hpp"
#include "libfilter/record/compare.hpp"
#include "libfilter/stages/sorted_source.hpp"

namespace filter {
namespace {

struct SortField {
  Field field;
  bool descending;
  bool as_text;
};

SortField parse_sort_field(std::string_view text) {
  bool descending = false;
  bool as_text = false;
  // A colon may also be part of the name.
  for (size_t colon = 0; (colon = text.rfind(':')) != std::string_view::npos; text = text.substr(0, colon)) {
    const std::string word = folded(text.substr(colon + 1));
    if (word != "desc" && word != "asc" && word != "text") break;
    descending = descending || word == "desc";
    as_text = as_text || word == "text";
  }
  return {Field(std::string(text)), descending, as_text};
}

// Without one, a text is neither a number nor a date.
bool has_digit_padded(std::string_view text) {
  return find_padded(text, [](Sixteen bytes) { return bytes - '0' <= 9; }) < text.size();
}

class Sort final : public Filter {
 public:
  Sort(const std::vector<std::string>& keys, Budget budget)
      : sorter_(budget), shortlist_(budget.memory / 16) {
    for (const std::string& key : keys) keys_.push_back(parse_sort_field(key));
  }

  void process(Batch& batch, Turn& turn) override {
    std::vector<Cells> columns;
    columns.reserve(keys_.size());
    for (const SortField& key : keys_) {
      if (batch.fields_known && key.field.name().find(',') != std::string::npos &&
          key.field.positions(batch).empty()) {
        fail_usage("no field is named {}; separate the fields with spaces", in_quotes(key.field.name()));
      }
      columns.push_back(key.field.require(batch));
    }
    // Where records differ in their fields, one that is not passed on may be the only one to have some.
    const uint64_t wanted = batch.fields_known ? wanted_.load() : UINT64_MAX;
    const bool shortens = wanted <= Shortlist::longest;
    if (shortens) keep_shortlisted(batch, columns, wanted);
    const RowPacker::Plan plan = packer_.plan(batch);
    const Items items = make_items(
        batch, columns, [&](uint32_t row) { return plan.most_bytes(row); },
        [&](char* to, uint32_t row) { return plan.pack(to, row); });
    Sorter::Chunk chunk = sorter_.prepare(items.bytes());

    turn.wait();
    if (shortens) for_each_item(items.bytes(), [&](Item item) { shortlist_.admit(item.key(), wanted); });
    packer_.note(batch);
    batch.vacate();
    sorter_.add(std::move(chunk));
  }

  Demand demand(Demand later) override {
    wanted_ = later.records;
    return {};
  }

  std::unique_ptr<Source> finish() override {
    for (const SortField& key : keys_) key.field.check_seen();
    return make_sorted_source(sorter_, packer_);
  }

 private:
  // For each row that is not rejected, its key and a payload.
  template <typename MostBytes, typename Write>
  Items make_items(Batch& batch, std::span<const Cells> columns, MostBytes most_bytes, Write write) const {
    Items items;
    Arena arena;
    std::vector<Value> values(keys_.size());
    for (const uint32_t row : batch.rows) {
      size_t size = most_bytes(row);
      if (!read_keys(batch, columns, row, values, arena)) continue;
      for (const Value value : values) size += longest_sort_key(value);
      char* to = items.begin_item(size);
      for (size_t i = 0; i < values.size(); ++i)
        to = write_sort_key_padded(to, values[i], keys_[i].descending);
      items.end_item(to, write(to, row));
    }
    return items;
  }

  void keep_shortlisted(Batch& batch, std::span<const Cells> columns, size_t wanted) const {
    std::vector<uint32_t> rows;
    const Items items = make_items(
        batch, columns, [](uint32_t /*row*/) { return 0; },
        [&](char* to, uint32_t row) {
          rows.push_back(row);
          return to;
        });
    std::vector<std::string_view> keys;
    keys.reserve(rows.size());
    for_each_item(items.bytes(), [&](Item item) { keys.push_back(item.key()); });
    batch.rows = shortlist_.choose(keys, wanted);
    for (uint32_t& chosen : batch.rows) chosen = rows[chosen];
  }

  [[gnu::always_inline]] bool read_keys(Batch& batch, std::span<const Cells> columns, uint32_t row,
                                        std::span<Value> values, Arena& arena) const {
    for (size_t i = 0; i < keys_.size(); ++i) {
      const Value value = columns[i].value(row, arena);
      const bool word = value.is(Kind::cell) && is_letter(*value.chars().data()) &&
                        value.style().content < Content::plain_numbers && !has_digit_padded(value.chars());
      const Value found = !keys_[i].as_text && !word ? as_found_padded(value, arena)
                          : is_null(value)           ? Value::null()
                                                     : Value::of_text(trim(text_of(value, arena)));
      if (found.is(Kind::fault)) {
        batch.reject(row, ErrorClass::eval, describe_fault(printable(keys_[i].field.name()), value, found));
        return false;
      }
      values[i] = for_sorting(found, arena);
    }
    return true;
  }

  std::vector<SortField> keys_;
  RowPacker packer_;
  Sorter sorter_;
  std::atomic<uint64_t> wanted_ = UINT64_MAX;  // of the first records
  Shortlist shortlist_;
};

}  // namespace

std::unique_ptr<Filter> make_sort(const std::vector<std::string>& keys, Budget budget) {
  return std::make_unique<Sort>(keys, budget);
}

}  // namespace filter
