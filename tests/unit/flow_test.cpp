#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "tests/unit/fake_job_world.hpp"

namespace filter {
namespace {

using Report = FakeWorld::Report;

// A step whose command is its name.
std::string sh(const std::string& name, const std::string& more = "") {
  return fmt::format("{{ name = '{0}', sh = '{0}'{1}{2} }},", name, more.empty() ? "" : ", ", more);
}
std::string decision(const std::string& name, const std::string& on) {
  return fmt::format("{{ name = '{0}', decide = '{0}', on = {{ {1} }} }},", name, on);
}
std::string flow(const std::string& name, const std::string& steps, const std::string& more = "") {
  return fmt::format("{{ name = '{}', step = [{}]{}{} }},", name, steps, more.empty() ? "" : ", ", more);
}
std::string split(const std::string& name, const std::string& steps) {
  return flow(name, steps, "parallel = true");
}
std::string file_of(const std::string& steps, const std::string& top = "") {
  return top + "\nstep = [" + steps + "]";
}

class JobFlow : public testing::Test {
 protected:
  std::string start(const std::string& steps, const std::string& top = "") {
    job = job_from(file_of(steps, top));
    return again();
  }
  std::string again() { return world.run(job); }
  std::string seen(const std::string& command, const std::string& name) const {
    const Values& variables = world.last(command).surroundings.variables;
    return variables.contains(name) ? variables.at(name) : "unset";
  }
  void passes(const std::string& command, const Values& values) {
    world.scripts[command] = [=](const Task&, const Report&) { return TaskResult{.passed = values}; };
  }
  size_t runs(const std::string& command) const {
    return std::ranges::count(world.tasks, command, &Task::text);
  }

  FakeWorld world;
  Job job;
};

TEST_F(JobFlow, RestartsAtTheStepThatFailed) {
  world.fail("b");
  EXPECT_EQ(start(sh("a") + sh("b") + sh("c")), "a b FAILED");
  const Task first = world.last("b");
  EXPECT_EQ(std::ranges::count(world.forgotten, first.visit.id), 0);
  EXPECT_EQ(again(), "b c COMPLETED");
  EXPECT_EQ(world.last("b").visit.id, first.visit.id);
  EXPECT_EQ(seen("b", "SLUICE_NOW"), first.surroundings.variables.at("SLUICE_NOW"));
  EXPECT_EQ(std::ranges::count(world.forgotten, first.visit.id), 1);
}

TEST_F(JobFlow, TheMostLiteralPatternWins) {
  world.decide("d", {"ABC", "AXC", "AX", "Z[", "Z"});
  const std::string back = "next = 'd'";
  EXPECT_EQ(start(decision("d", "'*' = 'end', 'A*' = 'x', 'A?C' = 'y', ABC = 'z', '?[' = 'x'") +
                  sh("x", back) + sh("y", back) + sh("z", back)),
            "d z d y d x d x d COMPLETED");
}

TEST_F(JobFlow, NeitherWildcardsNorNextTakeAFailure) {
  world.fail("a");
  EXPECT_EQ(start(sh("a", "on = { '*' = 'b', 'FAIL*' = 'b' }, next = 'b'") + sh("b")), "a FAILED");
}

TEST_F(JobFlow, AFailureThatIsHandledLetsTheJobComplete) {
  world.fail("a");
  EXPECT_EQ(start(sh("a", "on = { FAILED = 'c' }") + sh("b") + sh("c")), "a c COMPLETED");
  EXPECT_EQ(seen("c", "SLUICE_STATUS"), "FAILED");
}

TEST_F(JobFlow, EachRoundOfALoopIsANewVisit) {
  world.decide("d", {"MORE", "DONE"});
  EXPECT_EQ(start(flow("f", sh("a") + sh("b")) + decision("d", "MORE = 'f'")), "a b d a b d COMPLETED");
  EXPECT_NE(world.tasks[0].visit.id, world.tasks[3].visit.id);
}

TEST_F(JobFlow, ALoopResumesAStepThatFailed) {
  world.fail("load");
  EXPECT_EQ(start(sh("load", "on = { FAILED = 'mend' }, next = 'end'") + sh("mend", "next = 'load'")),
            "load mend load COMPLETED");
  EXPECT_EQ(world.tasks[0].visit.id, world.tasks[2].visit.id);
}

TEST_F(JobFlow, AfterFailARestartResumesTheLastFailedStep) {
  world.fail("b");
  EXPECT_EQ(
      start(sh("a") + sh("b", "on = { FAILED = 'alert' }, next = 'end'") + sh("alert", "next = 'fail'")),
      "a b alert FAILED");
  EXPECT_EQ(again(), "b COMPLETED");
  EXPECT_EQ(world.tasks[1].visit.id, world.tasks[3].visit.id);
}

TEST_F(JobFlow, TheLastFailedStepMayBeOutsideTheFlowThatFails) {
  world.fail("a", 2);
  EXPECT_EQ(
      start(sh("a", "on = { FAILED = 'f' }, next = 'end'") + flow("f", sh("x") + sh("y", "next = 'fail'"))),
      "a x y FAILED");
  EXPECT_EQ(again(), "a x y FAILED");
  EXPECT_EQ(again(), "a COMPLETED");
}

TEST_F(JobFlow, WithNoFailedStepARestartBeginsAtTheOneThatLedToFail) {
  world.scripts["a"] = [](const Task&, const Report& report) {
    report({.total = {.read = 9, .written = 7, .skipped = 2}});
    return TaskResult();
  };
  world.decide("d", {"BAD", "GOOD"});
  EXPECT_EQ(start(sh("a") + decision("d", "BAD = 'fail'") + sh("z")), "a d FAILED");
  EXPECT_EQ(again(), "d z COMPLETED");
  EXPECT_EQ(seen("d", "SLUICE_SKIPPED"), "2");
}

TEST_F(JobFlow, StopAndFailCanNameThePlace) {
  world.decide("d", {"X", "Y", "Z"});
  EXPECT_EQ(start(sh("a") + sh("b") + decision("d", "X = 'stop:b', Y = 'fail:a'")), "a b d STOPPED");
  EXPECT_EQ(again(), "b d FAILED");
  EXPECT_EQ(again(), "a b d COMPLETED");
}

TEST_F(JobFlow, AfterStopARestartGoesOn) {
  EXPECT_EQ(start(sh("a", "on = { '*' = 'stop' }, next = 'f'") + sh("never") +
                  flow("f", sh("b", "next = 'stop'")) + sh("c", "next = 'stop'")),
            "a STOPPED");
  EXPECT_EQ(again(), "b STOPPED");
  EXPECT_EQ(again(), "c STOPPED");
  EXPECT_EQ(again(), "COMPLETED");
}

TEST_F(JobFlow, AFailureThatLeadsToStopIsNotPassedOver) {
  world.fail("a");
  EXPECT_EQ(start(sh("a", "on = { FAILED = 'stop' }") + sh("b")), "a STOPPED");
  EXPECT_EQ(again(), "a b COMPLETED");
}

TEST_F(JobFlow, AnEndingInsideAFlowEndsTheJob) {
  EXPECT_EQ(start(flow("f", sh("a", "next = 'end'") + sh("b")) + sh("c")), "a COMPLETED");
  EXPECT_EQ(FakeWorld().run(
                job_from(file_of(flow("f", sh("a", "next = 'fail'"), "on = { FAILED = 'c' }") + sh("c")))),
            "a FAILED");
}

TEST_F(JobFlow, AlwaysStepsRunAgainFirstIfTheyRanBefore) {
  world.fail("z");
  const std::string always = "always = true";
  EXPECT_EQ(start(sh("a", always + ", next = 'f'") + sh("jumped", always) +
                  flow("f", sh("b") + sh("c", always)) + sh("z") + sh("later", always)),
            "a b c z FAILED");
  passes("a", {{"token", "new"}});
  EXPECT_EQ(again(), "a c z later COMPLETED");
  EXPECT_EQ(seen("z", "token"), "new");
}

TEST_F(JobFlow, ValuesSurviveARestartButTheirPasswordsDoNot) {
  passes("a", {{"n", "1"}, {"url", "postgres://me:secret@host/db"}});
  world.fail("b");
  EXPECT_EQ(start(flow("f", sh("a")) + sh("b")), "a b FAILED");
  EXPECT_EQ(seen("b", "url"), "postgres://me:secret@host/db");
  for (const auto& [key, bytes] : world.stored) EXPECT_EQ(bytes.find("secret"), std::string::npos) << key;
  EXPECT_EQ(again(), "b COMPLETED");
  EXPECT_EQ(seen("b", "n"), "1");
  EXPECT_EQ(seen("b", "url"), "postgres://me@host/db");
}

TEST_F(JobFlow, RetriesOnlyItsClassesAndDoublesTheDelay) {
  world.fail("a", 3, ErrorClass::transient);
  world.fail("b", 1, ErrorClass::command);
  const std::string retry = "retry = { limit = 3, delay = '2s' }";
  EXPECT_EQ(start(sh("a", retry) + sh("b", retry)), "a a a a b FAILED");
  EXPECT_EQ(world.pauses, (std::vector<int64_t>{2000, 4000, 8000}));
  world.fail("b", 4, ErrorClass::transient);
  EXPECT_EQ(again(), "b b b b FAILED");
}

TEST_F(JobFlow, AnExecutionCountsWhatItCommittedOverItsRetries) {
  uint64_t committed = 0;
  world.scripts["a"] = [&](const Task& task, const Report& report) {
    EXPECT_EQ(task.visit.mirror, committed > 0 ? std::to_string(committed) : "");
    report({{.read = committed}, {.read = committed + 10}, std::to_string(committed + 10)});
    committed += 10;
    return committed < 30 ? TaskResult{.outcome = {.failure = Error(ErrorClass::transient, "")}}
                          : TaskResult();
  };
  EXPECT_EQ(start(flow("f", sh("a", "retry = { limit = 1 }"), "after = 'tell'")), "a a tell FAILED");
  EXPECT_EQ(world.ends["a"].counts.read, 20U);
  EXPECT_EQ(again(), "a tell COMPLETED");
  EXPECT_EQ(world.ends["a"].counts.read, 10U);
  EXPECT_EQ(world.ends["f"].counts.read, 10U);
  EXPECT_EQ(seen("tell", "SLUICE_READ"), "30");
}

TEST_F(JobFlow, AStartLimitEndsALoopAndHoldsOverRestarts) {
  world.fail("a", 100);
  EXPECT_EQ(start(sh("a", "start_limit = 3, on = { FAILED = 'a' }")), "a a a FAILED");
  EXPECT_EQ(again(), "FAILED");
  EXPECT_NE(world.messages.find("start_limit of 3"), std::string::npos);
}

TEST_F(JobFlow, Listeners) {
  world.fail("pre");
  world.fail("post", 2);
  EXPECT_EQ(start(sh("a", "before = 'pre', after = 'post'"), "before = 'open'\nafter = 'shut'"),
            "open pre post shut FAILED");
  EXPECT_EQ(seen("post", "SLUICE_STATUS"), "FAILED");
  EXPECT_EQ(again(), "open pre a post shut COMPLETED");
  EXPECT_EQ(seen("shut", "SLUICE_STATUS"), "COMPLETED");
}

TEST_F(JobFlow, NoStepRunsUnrecordedButTheJobsAfterIsTold) {
  world.is_disk_full = true;
  EXPECT_THROW(start(sh("a"), "after = 'shut'"), Error);
  EXPECT_EQ(runs("a"), 0U);
  EXPECT_EQ(seen("shut", "SLUICE_STATUS"), "FAILED");
}

TEST_F(JobFlow, AStopTakesNoTransitionAndStartsNothing) {
  world.scripts["a"] = [&](const Task&, const Report&) {
    world.stop_requested = true;
    return runs("a") == 1 ? TaskResult{.outcome = {.failure = Error(ErrorClass::command, "killed")}}
                          : TaskResult();
  };
  EXPECT_EQ(start(sh("a", "after = 'post', on = { '*' = 'b', FAILED = 'b' }") + sh("b")), "a post STOPPED");
  EXPECT_EQ(seen("post", "SLUICE_STATUS"), "STOPPED");
  EXPECT_FALSE(world.last("post").heeds_stop);
  EXPECT_EQ(again(), "a post STOPPED");
  EXPECT_EQ(again(), "b COMPLETED");
}

TEST_F(JobFlow, ASplitFinishesEveryBranchAndRestartsOnlyTheUnfinished) {
  world.fail("c");
  passes("a", {{"x", "1"}});
  const std::string steps =
      split("s", sh("a") + flow("f", sh("b") + sh("c")) + flow("g", sh("d", "next = 'stop'") + sh("e"))) +
      sh("z");
  EXPECT_TRUE(start(steps).ends_with("FAILED"));
  EXPECT_EQ(world.last("c").share, 3U);
  EXPECT_EQ(seen("c", "x"), "unset");
  EXPECT_TRUE(again().ends_with("z COMPLETED"));
  EXPECT_EQ((std::vector{runs("a"), runs("b"), runs("c"), runs("d"), runs("e")}),
            (std::vector<size_t>{1, 1, 2, 1, 1}));
  EXPECT_EQ(seen("z", "x"), "1");
}

TEST_F(JobFlow, ANestedJobGetsWhatItDeclaresAndRestartsWithItsParent) {
  job = job_from_files({{"j.toml", file_of(sh("a") + "{ name = 'n', job = 'n.toml' }," + sh("z"))},
                        {"n.toml", file_of(sh("a") + sh("b", "next = 'end'") + sh("never"),
                                           "params = { x = { type = 'int' }, y = { default = 'own' } }")}});
  passes("a", {{"x", "007"}, {"other", "1"}});
  world.fail("b");
  EXPECT_EQ(again(), "a a b FAILED");
  const Values& first = world.tasks[1].surroundings.variables;
  EXPECT_EQ(first.at("x") + first.at("y"), "7own");
  EXPECT_FALSE(first.contains("other"));
  EXPECT_EQ(again(), "b z COMPLETED");
  EXPECT_TRUE(world.ends.contains("n/b"));
}

TEST_F(JobFlow, ANestedJobMayRefuseARestart) {
  job = job_from_files({{"j.toml", file_of("{ name = 'n', job = 'n.toml' }")},
                        {"n.toml", file_of(sh("a"), "restartable = false")}});
  world.fail("a");
  EXPECT_EQ(again(), "a FAILED");
  EXPECT_EQ(again(), "FAILED");
}

TEST_F(JobFlow, ARestartNeedsItsStep) {
  world.fail("b");
  EXPECT_EQ(start(sh("a") + sh("b")), "a b FAILED");
  EXPECT_EQ(start(sh("a") + sh("renamed")), "FAILED");
  EXPECT_EQ(start(sh("new") + sh("b") + sh("c")), "b c COMPLETED");
}

TEST_F(JobFlow, PartitionsAllFinishAndKeepTheirPlan) {
  world.fail("a");
  EXPECT_EQ(start(sh("a", "partition = { parts = 3 }")), "a a a FAILED");
  EXPECT_EQ(start(sh("a", "partition = { parts = 5 }")), "a COMPLETED");
  EXPECT_EQ(seen("a", "part") + ' ' + seen("a", "partition"), "1/3 1");
  EXPECT_EQ(world.tasks[0].visit.id, world.tasks[3].visit.id);
  EXPECT_NE(world.tasks[0].visit.id, world.tasks[1].visit.id);
}

TEST_F(JobFlow, APlanGetsItsPasswordsBackFromTheFile) {
  world.fail("a");
  EXPECT_EQ(start(sh("a", "partition = { plan = [{ url = 'x://u:secret@h' }] }")), "a FAILED");
  for (const auto& [key, bytes] : world.stored) EXPECT_EQ(bytes.find("secret"), std::string::npos) << key;
  EXPECT_EQ(again(), "a COMPLETED");
  EXPECT_EQ(seen("a", "url"), "x://u:secret@h");
}

// As a sink does, "load" takes effect once for each visit, for as long as its mark is kept.
TEST_F(JobFlow, ACrashAtAnyWriteLosesNothingAndRepeatsNoVisit) {
  const std::string loop =
      flow("round", sh("load", "after = 'post'") + sh("bump")) + decision("more", "MORE = 'round'");
  job = job_from_files(
      {{"j.toml", file_of(sh("setup", "always = true") + loop + "{ name = 'n', job = 'n.toml' }," +
                          split("s", "{ name = 'l', sh = 'load' }," +
                                         flow("f", "{ name = 'r', sh = 'load', next = 'end' }")) +
                          sh("never"))},
       {"n.toml", file_of(sh("load", "partition = { files = '*', done = 'done' }"))}});
  size_t crashes = 0;
  for (size_t first = 1;; ++first) {
    bool has_crashed = false;
    for (size_t second = 0; second < 6; ++second) {
      FakeWorld crashing;
      std::mutex mutex;
      std::set<std::string> loads;
      std::set<std::string> rounds_told;
      crashing.inbox = {{"x", "1"}, {"y", "2"}};
      const auto round = [](const Task& task) { return Values(task.surroundings.variables)["round"]; };
      crashing.scripts["load"] = [&](const Task& task, const Report&) {
        const std::scoped_lock lock(mutex);
        loads.insert(task.visit.id);
        return TaskResult();
      };
      crashing.scripts["post"] = [&](const Task& task, const Report&) {
        rounds_told.insert(round(task));
        return TaskResult();
      };
      crashing.scripts["bump"] = [&](const Task& task, const Report&) {
        return TaskResult{.passed = {{"round", round(task) + "i"}}};
      };
      crashing.scripts["more"] = [&](const Task& task, const Report&) {
        return TaskResult{.decided = round(task) == "iii" ? "NO" : "MORE"};
      };

      crashing.crash_in = first;
      std::string log = crashing.run(job);
      has_crashed = log.ends_with("CRASHED");
      crashing.crash_in = second;
      for (; log.ends_with("CRASHED"); ++crashes) {
        const std::vector<std::string> forgotten = crashing.forgotten;
        const size_t before = crashing.tasks.size();
        log = crashing.run(job);
        for (size_t i = before; i < crashing.tasks.size(); ++i)
          ASSERT_EQ(std::ranges::count(forgotten, crashing.tasks[i].visit.id), 0);
      }
      SCOPED_TRACE(fmt::format("crashes at writes {} and {}", first, second));
      ASSERT_TRUE(log.ends_with("COMPLETED")) << log;
      ASSERT_EQ(loads.size(), 3U + 2U + 2U);
      ASSERT_EQ(rounds_told, (std::set<std::string>{"", "i", "ii"}));
      ASSERT_EQ(crashing.moved, (std::vector<std::string>{"x", "y"}));
      ASSERT_EQ(std::ranges::count(crashing.tasks, "never", &Task::text), 0);
    }
    if (!has_crashed) break;
  }
  EXPECT_GT(crashes, 300U);
}

TEST_F(JobFlow, AFileThatArrivesUnderAMovedOnesNameIsNotMovedUnloaded) {
  job = job_from(file_of(sh("load", "partition = { files = '*', done = 'done' }")));
  for (size_t write = 1;; ++write) {
    FakeWorld crashing;
    crashing.inbox = {{"x", "old"}};
    crashing.crash_in = write;
    if (!crashing.run(job).ends_with("CRASHED")) break;
    if (crashing.moved.empty()) continue;
    crashing.inbox = {{"x", "new"}};
    EXPECT_EQ(crashing.run(job), "COMPLETED");
    EXPECT_TRUE(crashing.inbox.contains("x"));
  }
}

}  // namespace
}  // namespace filter
