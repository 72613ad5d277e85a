#include "tools/jobs/store/history.hpp"

#include <algorithm>

#include "libfilter/base/unicode.hpp"
#include "tools/jobs/store/columns.hpp"

namespace filter::repo {
namespace {

// `selection` follows WHERE, and has one parameter.
std::vector<ExecutionRecord> select_executions(Session& session, std::string_view selection, int64_t value) {
  const std::string query = fmt::format(
      "SELECT e.id, instance, job, status, message, started, updated, file, e.parameters, i.parameters, "
      "withheld FROM sluice_executions e JOIN sluice_instances i ON i.id = instance WHERE {}",
      selection);
  std::vector<ExecutionRecord> records;
  for (const Row& row : session.run(query, value)) {
    records.push_back({row.number(0),
                       row.number(1),
                       row.text(2),
                       parse_status(row.text(3)),
                       row.text(4),
                       {row.number(5), row.number(6)},
                       row.text(7),
                       decode_values(row.text(8)),
                       decode_values(row.text(9)),
                       row.text(10).empty() ? std::vector<std::string>() : split(row.text(10), ',')});
  }
  return records;
}

std::vector<ExecutionRecord> read_executions(Session& session, std::string_view selection, int64_t value) {
  std::vector<ExecutionRecord> records = select_executions(session, selection, value);
  for (ExecutionRecord& record : records) {
    if (!is_unfinished(record.status)) continue;
    if (session.is_locked(record.id)) {
      record.period.end = std::max(record.period.end, present_time());
      continue;
    }
    // It may have ended in good order since it was read.
    for (ExecutionRecord& fresh : select_executions(session, "e.id = $1", record.id))
      record = std::move(fresh);
    if (!is_unfinished(record.status)) continue;
    record.status = Status::failed;
    record.message = death_message;
  }
  return records;
}

}  // namespace

std::vector<ExecutionRecord> executions_after(Session& session, int64_t id) {
  return read_executions(session, "e.id > $1 ORDER BY e.id LIMIT 1000", id);
}

std::vector<ExecutionRecord> executions_of(Session& session, int64_t instance) {
  return read_executions(session, "instance = $1 ORDER BY e.id", instance);
}

ExecutionRecord find_execution(Session& session, std::optional<int64_t> id) {
  const std::vector<ExecutionRecord> found =
      read_executions(session, id ? "e.id = $1" : "e.id > $1 ORDER BY e.id DESC LIMIT 1", id.value_or(0));
  if (!found.empty()) return found[0];
  if (id) fail(ErrorClass::system, "there is no execution {}; fjob list shows those that there are", *id);
  fail(ErrorClass::system, "the job repository has no execution yet");
}

std::vector<StepRecord> steps_after(Session& session, const ExecutionRecord& execution, int64_t number) {
  std::vector<StepRecord> steps;
  for (const Row& row : session.run(
           "SELECT number, name, status, exit_status, message, started, updated, read, written, skipped, "
           "commits FROM sluice_steps WHERE execution = $1 AND number > $2 ORDER BY number LIMIT 1000",
           execution.id, number)) {
    const auto count = [&](size_t column) { return static_cast<uint64_t>(row.number(column)); };
    StepRecord& step = steps.emplace_back(StepRecord{row.number(0),
                                                     row.text(1),
                                                     parse_status(row.text(2)),
                                                     row.text(3),
                                                     row.text(4),
                                                     {row.number(5), row.number(6)},
                                                     {count(7), count(8), count(9), count(10)}});
    if (!is_unfinished(step.status)) continue;
    step.period.end = std::max(step.period.end, execution.period.end);
    if (is_unfinished(execution.status)) continue;
    step.status = Status::failed;
    step.exit_status = name_of(step.status);
  }
  return steps;
}

Outline outline_of(Session& session, const ExecutionRecord& execution) {
  const Rows rows = session.run("SELECT outline FROM sluice_executions WHERE id = $1", execution.id);
  return rows.empty() ? Outline() : decode_outline(rows[0].text(0));
}

}  // namespace filter::repo
