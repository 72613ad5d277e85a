#include "tools/jobs/store/instances.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <thread>

#include "libfilter/base/unicode.hpp"
#include "tools/jobs/store/columns.hpp"
#include "tools/jobs/store/receipts.hpp"

namespace filter::repo {
namespace {

using namespace std::chrono_literals;

struct Latest {
  int64_t execution = 0;
  int64_t instance = 0;
  Status status = Status::starting;
};

bool is_over(const Latest& latest) {
  return latest.status == Status::completed || latest.status == Status::abandoned;
}

std::optional<Latest> first_of(const Rows& rows) {
  if (rows.empty()) return std::nullopt;
  return Latest{rows[0].number(0), rows[0].number(1), parse_status(rows[0].text(2))};
}

struct Identity {
  Identity(const Job& of, const Binding& binding)
      : job(storable(of.name)),
        parameters(encode_values(binding.identifying)),
        digest(XXH3_64bits_withSeed(parameters.data(), parameters.size(),
                                    XXH3_64bits(job.data(), job.size()))) {}

  std::optional<Latest> latest(Session& session) const {
    return first_of(
        session.run("SELECT id, instance, status FROM sluice_executions WHERE instance = (SELECT id FROM "
                    "sluice_instances "
                    "WHERE digest = $1 AND job = $2 AND parameters = $3 ORDER BY id DESC LIMIT 1) ORDER BY "
                    "id DESC LIMIT 1",
                    digest, job, Blob{parameters}));
  }

  std::string job;
  std::string parameters;
  uint64_t digest;  // for the index, whose entries PostgreSQL limits in size
};

// Throws unless `execution` is the last of its instance.
Latest as_latest(Session& session, const ExecutionRecord& execution) {
  const std::optional<Latest> latest = first_of(session.run(
      "SELECT id, instance, status FROM sluice_executions WHERE instance = $1 ORDER BY id DESC LIMIT 1",
      execution.instance));
  if (!latest) throw Refusal(fmt::format("execution {} has been purged", execution.id));
  if (latest->execution != execution.id) {
    throw Refusal(fmt::format("execution {} was restarted; the last of its instance is {}, which is {}",
                              execution.id, latest->execution, name_of(latest->status)));
  }
  return *latest;
}

// A lock outlives a killed run by a moment, and a living run may be about to take its lock again.
void let_lock_settle(Session& session, const std::optional<Latest>& latest) {
  if (!latest || !is_unfinished(latest->status)) return;
  for (auto waited = 0ms; session.is_locked(latest->execution); waited += 10ms) {
    if (waited >= 300ms) return;
    std::this_thread::sleep_for(10ms);
  }
  std::this_thread::sleep_for(session.traits().grace);
}

[[noreturn]] void refuse_running(int64_t execution) {
  throw Refusal(
      fmt::format("execution {0} of this instance is running; wait for it, or: fjob stop {0}", execution));
}

// In an exclusive transaction. A run that is merely cut off finds this status, and writes no more.
void fail_if_dead(Session& session, Latest& latest) {
  if (!is_unfinished(latest.status)) return;
  if (session.is_locked(latest.execution)) refuse_running(latest.execution);
  session.run(fmt::format("UPDATE sluice_executions SET status = 'FAILED', message = $2 WHERE id = $1 AND {}",
                          unfinished),
              latest.execution, death_message);
  // It may instead have ended in good order just now.
  latest.status = parse_status(
      session.run("SELECT status FROM sluice_executions WHERE id = $1", latest.execution).at(0).text(0));
}

[[noreturn]] void refuse_ended(const Latest& latest) {
  throw Refusal(fmt::format("execution {} is {}; frun{} starts a new instance", latest.execution,
                            name_of(latest.status), latest.status == Status::completed ? " --again" : ""));
}

bool is_restart(const Latest& latest, const Job& job, bool again) {
  if (latest.status == Status::completed && !again) {
    throw Refusal(fmt::format("{} was completed with these parameters by execution {}; --again runs it anew",
                              printable(job.name), latest.execution));
  }
  if (is_over(latest)) return false;
  if (!job.restartable) {
    throw Refusal(
        fmt::format("execution {0} is {1}, and {2} is not restartable; to start anew: fjob abandon {0}",
                    latest.execution, name_of(latest.status), printable(job.name)));
  }
  return true;
}

std::string withheld_names(const Binding& binding) {
  std::string names;
  for (const auto& [name, value] : binding.shown) {
    if (binding.values.at(name) != value) names += (names.empty() ? "" : ",") + name;
  }
  return names;
}

void forget_marks(Session& session, int64_t instance) {
  for (const auto& [visit, receipts] : load_receipts(session, instance)) {
    const std::vector<Receipt> left = redeem(receipts);
    Transaction transaction(session, true);
    save_receipts(session, instance, visit, left);
    transaction.commit();
  }
}

}  // namespace

Admission admit(Session& session, const Job& job, const Binding& binding, bool again) {
  const Identity identity(job, binding);
  std::optional<Latest> latest = identity.latest(session);
  let_lock_settle(session, latest);
  // The marks go only after the end is recorded, so a run that was killed in between has left them.
  if (latest && is_over(*latest)) forget_marks(session, latest->instance);

  Transaction transaction(session, true);
  latest = identity.latest(session);
  if (latest) fail_if_dead(session, *latest);
  Admission admission = {.is_restart = latest && is_restart(*latest, job, again)};
  admission.instance =
      admission.is_restart
          ? latest->instance
          : session
                .run(
                    "INSERT INTO sluice_instances (job, parameters, digest) VALUES ($1, $2, $3) RETURNING id",
                    identity.job, Blob{identity.parameters}, identity.digest)[0]
                .number(0);
  const Rows inserted = session.run(
      "INSERT INTO sluice_executions (instance, status, message, started, updated, file, parameters, "
      "withheld, "
      "outline) VALUES ($1, 'STARTING', '', $2, $2, $3, $4, $5, $6) RETURNING id",
      admission.instance, present_time(), Blob{job.path}, Blob{encode_values(binding.shown)},
      withheld_names(binding), Blob{encode_outline(outline_of(job))});
  admission.execution = inserted[0].number(0);
  // Nobody else knows this id yet, unless the repository was deleted under a run.
  if (!session.lock(admission.execution))
    throw Refusal(
        "a run from before the job repository was made anew is still going; wait for it, or end it");
  transaction.commit();
  return admission;
}

void request_stop(Session& session, const ExecutionRecord& execution) {
  if (!is_unfinished(execution.status))
    throw Refusal(
        fmt::format("execution {} is not running; it is {}", execution.id, name_of(execution.status)));
  session.run(
      fmt::format("UPDATE sluice_executions SET status = 'STOPPING' WHERE id = $1 AND {}", unfinished),
      execution.id);
}

void check_restartable(Session& session, const ExecutionRecord& execution) {
  // Whether it is still running is for admit() to say.
  const Latest latest = as_latest(session, execution);
  if (is_over(latest)) refuse_ended(latest);
}

void abandon(Session& session, const ExecutionRecord& execution) {
  let_lock_settle(session, as_latest(session, execution));
  Transaction transaction(session, true);
  Latest latest = as_latest(session, execution);
  fail_if_dead(session, latest);
  if (latest.status == Status::completed) refuse_ended(latest);
  session.run("UPDATE sluice_executions SET status = 'ABANDONED' WHERE id = $1", execution.id);
  session.run("DELETE FROM sluice_state WHERE instance = $1", execution.instance);
  transaction.commit();
  forget_marks(session, execution.instance);
}

Purged purge(Session& session, int64_t time) {
  // Only an instance's last execution can have these statuses, and they are final.
  const std::string over =
      "SELECT instance FROM sluice_executions WHERE status IN ('COMPLETED', 'ABANDONED')";
  for (const Row& row :
       session.run("SELECT DISTINCT instance FROM sluice_receipts WHERE instance IN (" + over + ")"))
    forget_marks(session, row.number(0));

  Transaction transaction(session, true);
  const std::string old = fmt::format("({} AND updated < $1)", over);
  const auto count = [&](const std::string& rows) {
    return static_cast<uint64_t>(session.run("SELECT count(*) FROM " + rows, time)[0].number(0));
  };
  const Purged purged = {
      count(old + " AS old"), count("sluice_executions WHERE instance IN " + old),
      count("(SELECT instance FROM sluice_executions GROUP BY instance HAVING max(updated) < $1 EXCEPT " +
            over + ") AS kept")};
  for (const char* const rows :
       {"sluice_steps WHERE execution IN (SELECT id FROM sluice_executions WHERE instance IN {})",
        "sluice_receipts WHERE instance IN {}", "sluice_instances WHERE id IN {}",
        "sluice_executions WHERE instance IN {}"})
    session.run("DELETE FROM " + fmt::format(fmt::runtime(rows), old), time);
  transaction.commit();
  return purged;
}

}  // namespace filter::repo
