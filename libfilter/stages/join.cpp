#include "libfilter/stages/join.hpp"

#include <mutex>

#include "libfilter/base/unicode.hpp"
#include "libfilter/driver/batch_source.hpp"
#include "libfilter/driver/run.hpp"
#include "libfilter/ops/join_table.hpp"
#include "libfilter/ops/sort_key.hpp"
#include "libfilter/stages/census.hpp"
#include "libfilter/stages/join_columns.hpp"
#include "libfilter/stages/sorted_source.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

// About the size of a batch whose rows are repeated or put together anew.
constexpr size_t piece_size = 512 << 10;

class FunctionSink final : public Sink {
 public:
  explicit FunctionSink(std::function<void(Batch&, Turn&)> write) : write_(std::move(write)) {}
  void write(Batch& batch, Turn& turn) override {
    if (!batch.is_vacant()) write_(batch, turn);
  }
  void commit() override {}

 private:
  std::function<void(Batch&, Turn&)> write_;
};

class Join final : public Filter {
 public:
  Join(JoinOptions options, Budget budget)
      : options_(std::move(options)),
        left_keys_(options_.left_keys, days_),
        right_keys_(options_.right_keys, days_),
        threads_(budget.threads),
        table_(budget),
        results_(budget.share(3)) {
    census_.watch(options_.left_keys);
  }

  void process(Batch& batch, Turn& turn) override {
    census_.note(batch);
    if (!columns_ready_) turn.in_order([&] { load_right(batch); });
    if (!table_.fits()) {
      Items items = pack(batch, left_keys_, left_, false, turn);
      turn.wait();
      left_.note(batch);
      table_.add_left(items);
      return batch.vacate();
    }
    if (keeps_unmatched_right()) note_left(batch, turn);
    Arena arena;
    const std::vector<JoinTable::Rows> matches = table_.match(left_keys_.keys(batch, arena, turn));
    const bool repeats =
        adds_fields() && std::ranges::any_of(matches, [](JoinTable::Rows rows) { return rows.size() > 1; });
    repeats || batch.rows.size() < batch.row_count / 4 ? join_by_copying(batch, matches, turn)
                                                       : join_in_place(batch, matches, turn);
  }

  // A right field is renamed if the left side has its name, so all of those matter.
  Demand demand(Demand later) override {
    if (!options_.adds_only_hidden_fields) return {};
    later.add(options_.left_keys);
    return {std::move(later.fields)};
  }

  std::unique_ptr<Source> finish() override {
    load_right({});
    left_keys_.check_seen();
    if (!table_.fits()) return merge();
    if (!keeps_unmatched_right()) return nullptr;
    return make_source([this, rows = table_.unmatched(), done = size_t{0}]() mutable -> Source::Task {
      const size_t begin = done;
      for (size_t size = 0; done < rows.size() && size < piece_size;) size += rows[done++].size();
      if (done == begin) return {};
      return [this, some = std::span(rows).subspan(begin, done - begin)](Batch& batch, Turn& /*turn*/) {
        columns_->make_unmatched(batch, some, left_);
      };
    });
  }

  bool save(State& state, Turn& /*turn*/) override {
    if (keeps_unmatched_right() || (columns_ready_ && !table_.fits())) return false;
    census_.save(state);
    if (columns_ready_ && !digest_) digest_ = digest();
    // Until a left record has come, nothing depends on the right side.
    if (!digest_) return true;
    WireWriter wire;
    wire.put(*digest_);
    wire.put(days_->state());
    for (const std::string& field : first_left_) wire.put_text(field);
    state.put(entry, wire.bytes());
    return true;
  }

  void restore(const State& state) override {
    if (keeps_unmatched_right()) return refuse_to_resume(state, "the right records that have matched");
    census_.restore(state);
    const std::optional<std::string_view> bytes = state.find(entry);
    if (!bytes) return;
    WireReader wire(*bytes);
    digest_ = wire.get<uint64_t>();
    const auto days = wire.get<uint64_t>();
    while (!wire.rest().empty()) first_left_.emplace_back(wire.get_text());
    days_->restore(days);
  }

 private:
  static constexpr std::string_view entry = "the right side";

  bool adds_fields() const { return options_.kind != JoinKind::semi && options_.kind != JoinKind::anti; }
  bool keeps_unmatched_right() const {
    return options_.kind == JoinKind::right || options_.kind == JoinKind::full;
  }

  // How many records a left one gives.
  size_t copies(size_t matches) const {
    if (options_.kind == JoinKind::anti || options_.kind == JoinKind::semi)
      return (matches == 0) == (options_.kind == JoinKind::anti) ? 1 : 0;
    return options_.kind == JoinKind::left || options_.kind == JoinKind::full ? std::max<size_t>(matches, 1)
                                                                              : matches;
  }

  // Items for the table, with room for their serial numbers.
  Items pack(Batch& batch, const KeyFields& fields, RowPacker& packer, bool is_right, Turn& turn) const {
    Arena arena;
    const std::span<Key> keys = fields.keys(batch, arena, turn);
    const RowPacker::Plan plan = packer.plan(batch);
    const bool with_rows = !is_right || adds_fields();
    Items items;
    for (size_t i = 0; i < keys.size(); ++i) {
      // A null key on the right gives way to one that no record can have, as it is not UTF-8.
      const bool lonely = is_right && !options_.nulls_match && keys[i].has_null();
      if (lonely && !keeps_unmatched_right()) continue;
      const Key key = lonely ? Key::of(arena.copy("\xFD")) : keys[i];
      char* const key_end = write_grouping_key(
          items.begin_item(grouping_key_size(key) + sizeof(uint64_t) + plan.most_bytes(batch.rows[i])), key);
      items.end_item(key_end, with_rows ? plan.pack(key_end + sizeof(uint64_t), batch.rows[i])
                                        : key_end + sizeof(uint64_t));
    }
    return items;
  }

  void load_right(const Batch& first_left) {
    if (columns_ready_) return;
    Stages stages = options_.open_right();
    stages.append(std::make_unique<FunctionSink>([this](Batch& batch, Turn& turn) {
      Items items = pack(batch, right_keys_, right_, true, turn);
      turn.wait();
      right_.note(batch);
      table_.add_right(items);
    }));
    stages.for_each([&](Stage& stage) { stage.name = name; });
    try {
      run(stages, {threads_, nullptr});
      right_keys_.check_seen();
    } catch (const Error& error) {
      if (!std::string_view(error.what()).starts_with("no field")) throw;
      fail_usage("on the right side, {}", error.what());
    }
    table_.finish_right();
    if (!digest_) first_left_ = first_left.names();
    columns_.emplace(first_left_, right_, options_.left_keys, options_.right_keys);
    if (digest_) check_unchanged();
    columns_ready_ = true;
  }

  uint64_t digest() const {
    return table_.digest([this](JoinTable::Rows rows) {
      return adds_fields() ? columns_->hashes(rows) : std::vector<uint64_t>(rows.size());
    });
  }

  void check_unchanged() const {
    if (table_.fits() && digest() == digest_) return;
    fail(ErrorClass::system, "the right side {}, or start afresh with fjob abandon",
         table_.fits()
             ? "or its keys have changed since the step's last commit; change them back"
             : "fitted in memory at the step's last commit, and no longer does; give a larger --memory");
  }

  // The unmatched right records at the end need the left side's fields.
  void note_left(const Batch& batch, Turn& turn) {
    turn.wait();
    left_.note(batch);
  }

  // No left row is repeated, so its cells stay where they are.
  void join_in_place(Batch& batch, std::span<const JoinTable::Rows> matches, Turn& turn) {
    std::vector<std::string_view> rights(adds_fields() ? batch.row_count : 0);
    size_t kept = 0;
    for (size_t i = 0; i < matches.size(); ++i) {
      if (copies(matches[i].size()) == 0) continue;
      const uint32_t row = batch.rows[kept++] = batch.rows[i];
      if (!adds_fields() || matches[i].empty()) continue;
      rights[row] = matches[i][0];
      __builtin_prefetch(rights[row].data());
      __builtin_prefetch(rights[row].end());
    }
    batch.rows.resize(kept);
    if (adds_fields()) columns_->attach(batch, rights, turn);
  }

  void join_by_copying(Batch& batch, std::span<const JoinTable::Rows> matches, Turn& turn) {
    const Batch left = std::exchange(batch, {});
    std::vector<uint32_t> rows;
    std::vector<std::string_view> rights;
    size_t size = 0;
    const auto make_piece = [&] {
      batch = gather(left, rows).batch;
      if (adds_fields()) columns_->attach(batch, rights, turn);
      rows.clear();
      rights.clear();
      size = 0;
    };
    for (size_t i = 0; i < matches.size(); ++i) {
      size_t left_size = 0;
      for (const Column& column : left.columns) left_size += column.cells.raw(left.rows[i]).size() + 5;
      for (size_t copy = 0; copy < copies(matches[i].size()); ++copy) {
        if (size >= 2 * piece_size) {
          make_piece();
          turn.emit(batch);
        }
        rows.push_back(left.rows[i]);
        size += left_size + rights.emplace_back(matches[i].empty() ? "" : matches[i][copy]).size();
      }
    }
    make_piece();
  }

  // Each result is keyed by its left serial number, or else after all those by its right one. Its payload is
  // the size of the left row, that row, and the right row.
  std::unique_ptr<Source> merge() {
    const auto add = [this](std::string_view left, std::string_view right) {
      constexpr size_t serial_size = sizeof(uint64_t);
      char* const key = results_.begin_item(1 + sizeof(uint32_t) + left.size() + right.size());
      char* const key_end =
          copy(store(key, left.empty()), (left.empty() ? right : left).substr(0, serial_size));
      left.remove_prefix(std::min(serial_size, left.size()));
      right.remove_prefix(std::min(serial_size, right.size()));
      results_.end_item(key_end, copy(copy(store(key_end, static_cast<uint32_t>(left.size())), left), right));
    };
    table_.merge(
        [&](Item left, std::span<const std::string> rights) {
          for (size_t copy = 0; copy < copies(rights.size()); ++copy)
            add(left.payload(), rights.empty() ? std::string_view() : rights[copy]);
        },
        [&](std::string_view right) {
          if (keeps_unmatched_right()) add("", right);
        });
    return make_sorted_source(results_, [this](std::span<const Item> items, Batch& batch, Turn& turn) {
      unpack_results(items, batch, turn);
    });
  }

  void unpack_results(std::span<const Item> items, Batch& batch, Turn& turn) {
    std::vector<std::string_view> lefts;
    std::vector<std::string_view> rights;
    for (const Item item : items) {
      const std::string_view both = item.payload().substr(sizeof(uint32_t));
      const auto left_size = load<uint32_t>(item.payload().data());
      if (left_size > 0) lefts.push_back(both.substr(0, left_size));
      rights.push_back(both.substr(left_size));
    }
    std::span<const std::string_view> rest = rights;
    const auto complete = [&] {
      if (adds_fields()) columns_->attach(batch, rest.first(batch.row_count), turn);
      rest = rest.subspan(batch.row_count);
    };
    left_.unpack(lefts, batch, [&] {
      complete();
      turn.emit(batch);
    });
    complete();
    if (rest.empty()) return;
    turn.emit(batch);
    columns_->make_unmatched(batch, rest, left_);
  }

  JoinOptions options_;
  std::shared_ptr<DayCheck> days_ = std::make_shared<DayCheck>();
  KeyFields left_keys_;
  KeyFields right_keys_;
  size_t threads_;
  RowPacker left_;
  RowPacker right_;
  JoinTable table_;
  std::optional<JoinColumns> columns_;
  std::atomic<bool> columns_ready_ = false;
  Sorter results_;

  Census census_;
  std::vector<std::string> first_left_;
  std::optional<uint64_t> digest_;  // of the right side; set by the first mark, or by a restart
};

}  // namespace

JoinOptions matching_by(const std::vector<Field>& keys) {
  JoinOptions options;
  for (const Field& key : keys) {
    const std::vector<std::string> sides = split(key.name(), '=');
    if (sides.size() > 2) fail_usage("a key is FIELD or LEFT=RIGHT, not {}", in_quotes(key.name()));
    options.left_keys.emplace_back(std::string(trim(sides.front())));
    options.right_keys.emplace_back(std::string(trim(sides.back())));
  }
  return options;
}

std::unique_ptr<Filter> make_join(JoinOptions options, Budget budget) {
  return std::make_unique<Join>(std::move(options), budget);
}

}  // namespace filter
