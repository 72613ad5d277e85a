#include "libfilter/formats/sql/sql_sink.hpp"

#include <algorithm>
#include <future>

#include "libfilter/formats/rec/spool.hpp"
#include "libfilter/formats/seen_fields.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

// What the two stages share.
struct Shared {
  Load load;
  std::unique_ptr<Converted> ready;  // the batch that is being emitted, if that has been converted ahead
};

// Begins every transaction. The sink commits the last one, and those that end at a mark.
class TransactionSpooler final : public Filter {
 public:
  explicit TransactionSpooler(std::shared_ptr<Shared> shared)
      : shared_(std::move(shared)), load_(shared_->load) {}

  void start() override { load_.start(!fields_.names.empty()); }

  void process(Batch& batch, Turn& turn) override {
    // A commit without a mark would be repeated by a restart.
    const uint64_t chunk = load_.keeps_marks() ? UINT64_MAX : load_.options().chunk;
    if (chunk == UINT64_MAX) {
      hold(batch, turn);
    } else {
      turn.wait();
      const std::vector<uint32_t> all = std::move(batch.rows);
      std::span<const uint32_t> rest = all;
      do {
        const auto part = rest.first(std::min<uint64_t>(rest.size(), chunk - held_));
        rest = rest.subspan(part.size());
        batch.rows.assign(part.begin(), part.end());
        hold(batch, turn);
        if (held_ == chunk || (batch.live && held_ > 0)) {
          emit_held(turn);
          load_.commit();
        }
      } while (!rest.empty());
    }
    batch = {};
  }

  std::unique_ptr<Source> finish() override {
    load_.begin(fields_);
    return spool_.replay([](Batch& /*as it came*/) {});
  }

  bool save(State& state, Turn& turn) override {
    if (load_.options().mode == LoadOptions::Mode::replace) return false;
    emit_held(turn);
    save_seen(load_.named_fields(), state);
    // A field that earlier records had is null where it is missing, rather than its column's default.
    WireWriter wire;
    for (const std::string& name : fields_.names) wire.put_text(name);
    state.put(fields_state, wire.bytes());
    WireWriter made;
    for (const auto& [field, type] : load_.made_columns()) {
      made.put_text(field);
      made.put(type);
    }
    state.put(made_state, made.bytes());
    return true;
  }

  void restore(const State& state) override {
    restore_seen(load_.named_fields(), state);
    MadeColumns& made = load_.made_columns();
    for (WireReader wire(state.find(made_state).value_or("")); !wire.rest().empty();) {
      const std::string field(wire.get_text());
      made[field] = wire.get<uint32_t>();
    }
    Survey earlier;
    for (WireReader wire(state.find(fields_state).value_or("")); !wire.rest().empty();) {
      earlier.names.emplace_back(wire.get_text());
      earlier.fits.push_back(made.contains(earlier.names.back()) ? Fit() : Fit::unknown());
    }
    fields_.add(earlier);
  }

 private:
  static constexpr std::string_view fields_state = "loaded fields";
  static constexpr std::string_view made_state = "made columns";

  void hold(Batch& batch, Turn& turn) {
    const Survey survey = load_.survey(batch);
    spool_.append(batch, turn);
    fields_.add(survey);
    held_ += batch.rows.size();
  }

  // The driver's other threads wait for this turn to end, so one of our own converts each batch while the one
  // before it is sent.
  void emit_held(Turn& turn) {
    held_ = 0;
    const std::unique_ptr<Source> held = finish();
    if (!held) return;
    const auto prepare = [&] {
      std::pair<Batch, std::unique_ptr<Converted>> next;
      if (const Source::Task task = held->next()) {
        task(next.first, turn);
        next.second = load_.convert(next.first, skips != nullptr);
      }
      return next;
    };
    for (auto present = prepare(); present.second;) {
      auto next = std::async(std::launch::async | std::launch::deferred, prepare);
      shared_->ready = std::move(present.second);
      turn.emit(present.first);
      shared_->ready.reset();
      present = next.get();
    }
  }

  std::shared_ptr<Shared> shared_;
  Load& load_;
  Spool spool_;
  Survey fields_;
  uint64_t held_ = 0;
};

class SqlSink final : public Sink {
 public:
  explicit SqlSink(std::shared_ptr<Shared> shared) : shared_(std::move(shared)) {}

  void write(Batch& batch, Turn& turn) override {
    if (batch.rows.empty()) return;
    const bool may_skip = skips != nullptr;
    const std::unique_ptr<Converted> converted =
        shared_->ready ? std::move(shared_->ready) : shared_->load.convert(batch, may_skip);
    turn.wait();
    shared_->load.send(*converted, batch, may_skip);
  }

  void commit() override { shared_->load.commit(); }
  std::optional<Recovery> recover(const std::string& key) override { return shared_->load.recover(key); }
  void commit_with(const std::string& mark, bool /*last*/) override { shared_->load.commit_with(mark); }
  void abort(const Error& /*why*/) override { shared_->load.roll_back(); }

 private:
  std::shared_ptr<Shared> shared_;
};

}  // namespace

Stages make_sql_sink(std::unique_ptr<Database> database, LoadOptions options) {
  if (options.mode == LoadOptions::Mode::replace) options.chunk = UINT64_MAX;
  const auto shared =
      std::make_shared<Shared>(Shared{Load(std::move(database), std::move(options)), nullptr});
  Stages stages = std::make_unique<TransactionSpooler>(shared);
  stages.append(std::make_unique<SqlSink>(shared));
  return stages;
}

}  // namespace filter
