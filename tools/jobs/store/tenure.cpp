#include "tools/jobs/store/tenure.hpp"

#include <thread>

#include "tools/jobs/store/columns.hpp"
#include "tools/jobs/store/schema.hpp"

namespace filter::repo {
namespace {

using namespace std::chrono_literals;

// Long enough for a server to restart.
constexpr auto longest_absence = 60s;

}  // namespace

void Tenure::write(const Work& work) {
  const int64_t time = present_time();
  while (!attempt([&](Session& session) { transact(session, work, time); }))
    std::this_thread::sleep_for(100ms);
}

void Tenure::tidy(const Work& work) {
  try {
    Transaction transaction(*session_, true);
    work(*session_);
    transaction.commit();
  } catch (const std::exception&) {
    note(subject, current_error().describe());
  }
}

bool Tenure::try_write(const Work& work) {
  return attempt([&](Session& session) { transact(session, work, present_time()); });
}

std::optional<Status> Tenure::status() {
  std::optional<Status> status;
  attempt([&](Session& session) {
    const Rows rows = session.run(
        fmt::format("SELECT status FROM sluice_executions WHERE id = $1 AND {}", unfinished), execution_);
    if (rows.empty()) fail_superseded();
    status = parse_status(rows[0].text(0));
  });
  return status;
}

bool Tenure::attempt(const Work& work) {
  if (failure_) throw Error(*failure_);
  try {
    if (!session_) {
      session_ = open_repository(location_, false);
      if (!session_->lock(execution_))
        fail(ErrorClass::transient, "the lost connection still holds the lock");
    }
    work(*session_);
    if (std::exchange(patience_, std::nullopt)) note(subject, "it is back");
    return true;
  } catch (const std::exception&) {
    const Error error = current_error();
    if (error.kind != ErrorClass::transient || (patience_ && Clock::now() > *patience_)) {
      // The lock is kept until the run has stopped its steps.
      failure_.emplace(ErrorClass::system, fmt::format("{}: {}", subject, error.what()));
      throw Error(*failure_);
    }
    session_.reset();
    if (!patience_) {
      patience_ = Clock::now() + longest_absence;
      note(subject,
           fmt::format("it is away; trying again for {} s ({})", longest_absence.count(), error.what()));
    }
    return false;
  }
}

void Tenure::transact(Session& session, const Work& work, int64_t time) const {
  Transaction transaction(session, false);
  const Rows ours = session.run(
      fmt::format(
          "UPDATE sluice_executions SET updated = $2, status = replace(status, 'STARTING', 'STARTED') "
          "WHERE id = $1 AND {} RETURNING id",
          unfinished),
      execution_, time);
  if (ours.empty()) {
    // Unless this very transaction ended it, and only the answer was lost.
    if (session.run("SELECT 1 FROM sluice_executions WHERE id = $1 AND updated = $2", execution_, time)
            .empty())
      fail_superseded();
    return;
  }
  work(session);
  transaction.commit();
}

void Tenure::fail_superseded() const {
  fail(ErrorClass::system, "execution {} lost its lock, and has been restarted or abandoned meanwhile",
       execution_);
}

}  // namespace filter::repo
