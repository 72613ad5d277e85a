#include <algorithm>
#include <mutex>

#include "tools/jobs/repository.hpp"
#include "tools/jobs/store/columns.hpp"
#include "tools/jobs/store/instances.hpp"
#include "tools/jobs/store/receipts.hpp"
#include "tools/jobs/store/schema.hpp"
#include "tools/jobs/store/tenure.hpp"

namespace filter {
namespace repo {
namespace {

using namespace std::chrono_literals;

// Live counts cost syncs, which compete with the job's own.
constexpr auto count_interval = 500ms;

// What an instance has gathered over its executions.
struct Past {
  Past(Session& session, int64_t instance) : receipts(load_receipts(session, instance)) {
    for (const Row& row : session.run("SELECT name, value FROM sluice_state WHERE instance = $1", instance))
      state.emplace(row.text(0), row.text(1));
    for (const Row& row : session.run("SELECT name, count(*) FROM sluice_steps WHERE execution IN (SELECT id "
                                      "FROM sluice_executions WHERE instance = $1) GROUP BY name",
                                      instance))
      starts.emplace(row.text(0), row.number(1));
  }

  std::map<std::string, std::string> state;
  std::map<std::string, uint64_t> starts;
  Receipts receipts;
};

// What goes along with the next transaction.
struct Backlog {
  std::map<size_t, Counts> counts;
  Receipts receipts;
};

class StoredExecution final : public Execution {
 public:
  StoredExecution(Tenure tenure, Admission admission, Past past)
      : admission_(admission), tenure_(std::move(tenure)), past_(std::move(past)) {}

  int64_t id() const override { return admission_.execution; }
  int64_t instance() const override { return admission_.instance; }
  bool is_restart() const override { return admission_.is_restart; }

  std::optional<std::string> state(const std::string& key) const override {
    const std::lock_guard lock(memory_);
    const auto found = past_.state.find(key);
    if (found == past_.state.end()) return std::nullopt;
    return found->second;
  }

  uint64_t starts(const std::string& name) const override {
    const std::lock_guard lock(memory_);
    const auto found = past_.starts.find(name);
    return found == past_.starts.end() ? 0 : found->second;
  }

  void save(const StateChanges& changes) override {
    write(changes, [](Session& /*session*/) {});
  }

  size_t start_step(const std::string& name, const StateChanges& changes) override {
    size_t step = 0;
    write(changes, [&](Session& session) {
      if (step == 0) step = ++steps_;
      session.run(
          "INSERT INTO sluice_steps VALUES ($1, $2, $3, 'STARTED', '', '', $4, $4, 0, 0, 0, 0) "
          "ON CONFLICT DO NOTHING",
          id(), step, name, present_time());
    });
    const std::lock_guard lock(memory_);
    ++past_.starts[name];
    return step;
  }

  void count(size_t step, const Counts& counts) override {
    const std::lock_guard lock(memory_);
    counts_[step] = counts;
  }

  void end_step(size_t step, const StepEnd& end, const StateChanges& changes) override {
    count(step, end.counts);
    const int64_t time = present_time();
    write(changes, [&](Session& session) {
      session.run(
          "UPDATE sluice_steps SET status = $3, exit_status = $4, message = $5, updated = $6 "
          "WHERE execution = $1 AND number = $2",
          id(), step, name_of(end.status), storable(end.exit_status), storable(end.message), time);
    });
  }

  void keep_receipts(const std::string& visit, const std::vector<Receipt>& receipts) override {
    if (remember(visit, receipts)) save({});
  }

  void forget_marks(const std::string& visit) override {
    std::unique_lock lock(memory_);
    const auto entry = past_.receipts.extract(visit);
    lock.unlock();
    if (!entry) return;
    std::vector<Receipt> left = redeem(entry.mapped());
    lock.lock();
    // If this is never written, the marks are only deleted once more.
    receipts_[visit] = std::move(left);
  }

  bool poll() override {
    const std::lock_guard lock(writing_);
    if (has_ended_) return false;
    try {
      if (Clock::now() >= next_count_) take_backlog();
      if (!backlog_.counts.empty() && tenure_.try_write([&](Session& session) { write_backlog(session); }))
        clear_backlog();
      return tenure_.status() == Status::stopping;
    } catch (const std::exception&) {
      return true;
    }
  }

  void stopping() override {
    write({}, [&](Session& session) {
      session.run("UPDATE sluice_executions SET status = 'STOPPING' WHERE id = $1", id());
    });
  }

  void end(Status status, const std::string& message, const StateChanges& changes) override {
    write(changes, [&](Session& session) {
      has_ended_ = true;
      session.run("UPDATE sluice_executions SET status = $2, message = $3 WHERE id = $1", id(),
                  name_of(status), storable(message));
      if (status == Status::completed)
        session.run("DELETE FROM sluice_state WHERE instance = $1", instance());
    });
    // Those of steps that failed, after which the flow went another way.
    if (status != Status::completed || past_.receipts.empty()) return;
    while (!past_.receipts.empty()) forget_marks(std::string(past_.receipts.begin()->first));
    const std::lock_guard lock(writing_);
    take_backlog();
    tenure_.tidy([&](Session& session) { write_backlog(session); });
  }

 private:
  // Returns whether any is new.
  bool remember(const std::string& visit, const std::vector<Receipt>& receipts) {
    const std::lock_guard lock(memory_);
    bool is_news = false;
    for (const Receipt& receipt : receipts) {
      if (receipt.kind == Receipt::Kind::mirror) continue;
      std::vector<Receipt>& known = past_.receipts[visit];
      const auto same = std::ranges::find_if(known, std::bind_front(are_stored_alike, std::cref(receipt)));
      if (same != known.end()) {
        *same = receipt;  // this one has its password
      } else {
        known.push_back(receipt);
        receipts_[visit] = known;
        is_news = true;
      }
    }
    return is_news;
  }

  void write(const StateChanges& changes, const Tenure::Work& work) {
    const std::lock_guard writing(writing_);
    take_backlog();
    tenure_.write([&](Session& session) {
      write_backlog(session);
      write_state(session, changes);
      work(session);
    });
    clear_backlog();
    const std::lock_guard lock(memory_);
    for (const auto& [key, value] : changes) {
      if (value) {
        past_.state[key] = *value;
      } else {
        past_.state.erase(key);
      }
    }
  }

  void write_state(Session& session, const StateChanges& changes) const {
    for (const auto& [key, value] : changes) {
      if (value) {
        session.run(
            "INSERT INTO sluice_state VALUES ($1, $2, $3) "
            "ON CONFLICT (instance, name) DO UPDATE SET value = excluded.value",
            instance(), key, Blob{*value});
      } else {
        session.run("DELETE FROM sluice_state WHERE instance = $1 AND name = $2", instance(), key);
      }
    }
  }

  void take_backlog() {
    const std::lock_guard lock(memory_);
    for (const auto& [step, counts] : std::exchange(counts_, {})) backlog_.counts[step] = counts;
    for (const auto& [visit, receipts] : std::exchange(receipts_, {})) backlog_.receipts[visit] = receipts;
  }

  void write_backlog(Session& session) const {
    for (const auto& [step, counts] : backlog_.counts) {
      session.run(
          "UPDATE sluice_steps SET read = $3, written = $4, skipped = $5, commits = $6 "
          "WHERE execution = $1 AND number = $2",
          id(), step, counts.read, counts.written, counts.skipped, counts.commits);
    }
    for (const auto& [visit, receipts] : backlog_.receipts)
      save_receipts(session, instance(), visit, receipts);
  }

  void clear_backlog() {
    backlog_ = {};
    next_count_ = Clock::now() + count_interval;
  }

  const Admission admission_;

  std::mutex writing_;  // guards these, and is taken first
  Tenure tenure_;
  Backlog backlog_;
  size_t steps_ = 0;
  bool has_ended_ = false;
  Clock::time_point next_count_;

  mutable std::mutex memory_;  // guards these, and is never held for long
  Past past_;
  std::map<size_t, Counts> counts_;  // changed since the last transaction, like `receipts_`
  Receipts receipts_;
};

}  // namespace
}  // namespace repo

std::unique_ptr<Execution> begin_execution(const std::string& repository, const Job& job,
                                           const Binding& binding, bool again) {
  std::unique_ptr<repo::Session> session = repo::open_repository(repository, true);
  const repo::Admission admission = repo::admit(*session, job, binding, again);
  repo::Past past(*session, admission.instance);
  return std::make_unique<repo::StoredExecution>(
      repo::Tenure(repository, std::move(session), admission.execution), admission, std::move(past));
}

}  // namespace filter
