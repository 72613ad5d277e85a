#include "tools/jobs/repository.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "tests/unit/records.hpp"
#include "tools/jobs/store/columns.hpp"
#include "tools/jobs/store/instances.hpp"
#include "tools/jobs/store/receipts.hpp"
#include "tools/jobs/store/schema.hpp"

namespace filter {
namespace {

using namespace std::string_literals;

// Runs on SQLite, and where TEST_POSTGRES is set, also in a schema of its own there.
class Repository : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    location = folder.path("new/jobs.db");
    if (GetParam() == "postgres") {
      const std::string schema = fmt::format("unit_{}", repo::present_time());
      location = std::getenv("TEST_POSTGRES");
      repo::open_postgres_session(location)->run("CREATE SCHEMA " + schema);
      location += "?options=-csearch_path%3D" + schema;
    }
  }

  std::unique_ptr<Execution> begin(const Values& values = {}, bool again = false) const {
    return begin_execution(location, job, {values, values, values}, again);
  }
  repo::Session& session() {
    if (!reader) reader = repo::open_repository(location, false);
    return *reader;
  }
  repo::ExecutionRecord find(int64_t id) { return repo::find_execution(session(), id); }
  std::vector<repo::StepRecord> steps(int64_t id) { return repo::steps_after(session(), find(id), 0); }

  // A server takes a moment to notice.
  void kill(std::unique_ptr<Execution>& run) {
    const int64_t id = run->id();
    run.reset();
    while (session().is_locked(id)) std::this_thread::yield();
  }

  ScratchFolder folder;
  std::string location;
  Job job = {.name = "import", .path = "/jobs/import.toml", .steps = {{.name = "load"}}};
  std::unique_ptr<repo::Session> reader;
};

TEST_P(Repository, AnInstanceIsItsNameAndIdentifyingParameters) {
  const auto first = begin({{"day", "1"}});
  EXPECT_THROW(begin({{"day", "1"}}), Refusal);
  EXPECT_THROW(begin({{"day", "1"}}, true), Refusal);
  const Values loud = {{"day", "1"}, {"verbose", "1"}};
  EXPECT_THROW(begin_execution(location, job, {loud, loud, {{"day", "1"}}}, false), Refusal);
  EXPECT_EQ(begin({{"day", "2"}})->instance(), first->instance() + 1);
  job.name = "export";
  EXPECT_EQ(begin({{"day", "1"}})->instance(), first->instance() + 2);
}

TEST_P(Repository, AgainStartsAnewOnlyAfterCompletion) {
  begin()->end(Status::stopped, "", {{"at", "load"}});
  const auto second = begin({}, true);
  EXPECT_TRUE(second->is_restart());
  EXPECT_EQ(second->state("at"), "load");
  second->end(Status::completed, "", {});
  EXPECT_FALSE(second->poll());
  EXPECT_TRUE(session().run("SELECT 1 FROM sluice_state").empty());

  EXPECT_THROW(begin(), Refusal);
  const auto third = begin({}, true);
  EXPECT_FALSE(third->is_restart());
  EXPECT_NE(third->instance(), second->instance());
}

TEST_P(Repository, AJobThatIsNotRestartableMustBeAbandoned) {
  job.restartable = false;
  begin()->end(Status::failed, "why", {{"at", "load"}});
  EXPECT_THROW(begin(), Refusal);
  EXPECT_THROW(begin({}, true), Refusal);
  repo::abandon(session(), find(1));
  EXPECT_EQ(find(1).status, Status::abandoned);
  const auto next = begin();
  EXPECT_FALSE(next->is_restart());
  EXPECT_EQ(next->state("at"), std::nullopt);
  EXPECT_THROW(repo::abandon(session(), find(2)), Refusal);
}

TEST_P(Repository, ARunThatDiesHasFailedAndKeepsWhatItWrote) {
  auto run = begin();
  EXPECT_EQ(find(1).status, Status::starting);
  const size_t first = run->start_step("load", {{"visit", "a\0\xff"s}, {"empty", ""}, {"gone", "x"}});
  run->end_step(first, {Status::completed, "MORE", "", {5, 3, 1, 2}}, {{"gone", std::nullopt}});
  run->count(run->start_step("load", {}), {7, 7, 0, 1});
  run->save({});
  EXPECT_EQ(find(1).status, Status::started);
  kill(run);

  EXPECT_EQ(find(1).status, Status::failed);
  const std::vector<repo::StepRecord> seen = steps(1);
  ASSERT_EQ(seen.size(), 2);
  EXPECT_EQ(seen[0].exit_status, "MORE");
  EXPECT_EQ(seen[0].counts.filtered(), 1);
  EXPECT_EQ(seen[1].status, Status::failed);
  EXPECT_EQ(seen[1].counts.read, 7);

  run = begin();
  EXPECT_TRUE(run->is_restart());
  EXPECT_EQ(run->starts("load"), 2);
  EXPECT_EQ(run->state("visit"), "a\0\xff"s);
  EXPECT_EQ(run->state("empty"), "");
  EXPECT_EQ(run->state("gone"), std::nullopt);
  EXPECT_THROW(repo::check_restartable(session(), find(1)), Refusal);
}

TEST_P(Repository, PollingWritesCountsAndHearsOfAStop) {
  const auto run = begin();
  run->count(run->start_step("load", {}), {10, 9, 1, 1});
  while (steps(1)[0].counts.written != 9) {
    ASSERT_FALSE(run->poll());
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  repo::request_stop(session(), find(1));
  run->save({});
  EXPECT_TRUE(run->poll());
  run->end(Status::stopped, "", {});
  EXPECT_THROW(repo::request_stop(session(), find(1)), Refusal);
}

TEST_P(Repository, ARunThatWasGivenUpForDeadWritesNoMore) {
  const auto run = begin();
  run->save({{"at", "one"}});
  session().run("UPDATE sluice_executions SET status = 'FAILED'");
  EXPECT_THROW(run->save({{"at", "two"}}), Error);
  EXPECT_TRUE(run->poll());
  EXPECT_THROW(run->end(Status::completed, "", {}), Error);
  EXPECT_EQ(begin()->state("at"), "one");
}

TEST_P(Repository, OfManyFirstRunsOneIsAdmitted) {
  std::vector<std::unique_ptr<Execution>> runs(6);
  std::atomic<int> refused = 0;
  std::vector<std::jthread> threads;
  threads.reserve(runs.size());
  for (auto& run : runs) {
    threads.emplace_back([&] {
      try {
        run = begin();
      } catch (const Refusal&) {
        ++refused;
      }
    });
  }
  threads.clear();
  EXPECT_EQ(refused, 5);
  EXPECT_EQ(repo::executions_after(session(), 0).size(), 1);
}

TEST_P(Repository, StepsComeFromManyThreads) {
  const auto run = begin();
  std::vector<std::jthread> threads(4);
  for (uint64_t i = 0; i < threads.size(); ++i) {
    threads[i] = std::jthread([&run, i] {
      for (int round = 0; round < 5; ++round) {
        const size_t step = run->start_step(std::to_string(i), {});
        run->count(step, {99});
        run->poll();
        run->end_step(step, {.counts = {i}}, {});
      }
    });
  }
  threads.clear();
  ASSERT_EQ(steps(1).size(), 20);
  for (const repo::StepRecord& step : steps(1)) EXPECT_EQ(step.name, std::to_string(step.counts.read));
}

TEST_P(Repository, AnyBytesSurviveButNoPassword) {
  const Values values = {{"odd", "\xe9\"\\\n"}, {"url", "postgres://u:secret@h/d"}};
  const Values shown = {{"odd", values.at("odd")}, {"url", "postgres://u@h/d"}};
  const auto run = begin_execution(location, job, {values, shown, shown}, false);
  run->keep_receipts("v", {{Receipt::Kind::postgres, values.at("url"), "k"}});
  run->keep_receipts("v", {{Receipt::Kind::postgres, values.at("url"), "k"}, {Receipt::Kind::mirror}});
  run->end(Status::failed, "at " + values.at("url") + "\n\xff", {});

  EXPECT_EQ(find(1).parameters, shown);
  EXPECT_EQ(find(1).withheld, std::vector{"url"s});
  EXPECT_EQ(find(1).message, "at postgres://u@h/d\n\\xff");
  const repo::Receipts receipts = repo::load_receipts(session(), run->instance());
  ASSERT_EQ(receipts.at("v").size(), 1);
  EXPECT_EQ(receipts.at("v")[0].place, shown.at("url"));
}

TEST_P(Repository, ReceiptsGoOnceTheirMarksHave) {
  const auto run = begin();
  for (const char* const visit : {"done", "failed"})
    run->keep_receipts(visit, {{Receipt::Kind::file, folder.path("out.csv"), visit}});
  run->forget_marks("done");
  run->save({});
  EXPECT_EQ(repo::load_receipts(session(), 1).size(), 1);
  run->end(Status::completed, "", {});
  EXPECT_TRUE(repo::load_receipts(session(), 1).empty());
}

TEST_P(Repository, PurgeKeepsWhatIsRecentOrUnfinishedAndReusesNoId) {
  begin({{"n", "1"}})->end(Status::failed, "", {});
  begin({{"n", "2"}})->end(Status::failed, "", {});
  begin({{"n", "2"}})->end(Status::completed, "", {});
  const int64_t between = repo::present_time();
  begin({{"n", "3"}})->end(Status::completed, "", {});

  const repo::Purged purged = repo::purge(session(), between);
  EXPECT_EQ(std::tuple(purged.instances, purged.executions, purged.kept), std::tuple(1, 2, 1));
  EXPECT_EQ(repo::executions_after(session(), 0).size(), 2);
  EXPECT_EQ(repo::purge(session(), repo::present_time()).executions, 1);
  EXPECT_EQ(begin({{"n", "3"}})->id(), 5);
}

TEST_P(Repository, ANewerVersionIsRefused) {
  begin()->end(Status::failed, "", {});
  session().run("UPDATE sluice_repository SET version = 2");
  EXPECT_THROW(begin(), Error);
  EXPECT_EQ(repo::executions_after(session(), 0).size(), 1);
}

std::vector<std::string> databases() {
  if (std::getenv("TEST_POSTGRES") == nullptr) return {"sqlite"};
  return {"sqlite", "postgres"};
}

INSTANTIATE_TEST_SUITE_P(In, Repository, testing::ValuesIn(databases()),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace filter
