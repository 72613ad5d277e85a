#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <thread>

#include "libfilter/driver/run.hpp"
#include "libfilter/driver/skips.hpp"
#include "libfilter/stages/head.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

constexpr int batch_rows = 10;

std::vector<int> numbers_below(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

int number_at(const Batch& batch, uint32_t row) { return static_cast<int>(batch.origin.packed(row)) - 1; }

// Records 0, 1, 2..., each on the line after its number. Earlier batches tend to take longer, so that later
// ones overtake them.
class Counter final : public Source {
 public:
  explicit Counter(int batches) : batches_(batches) {}

  Task next() override {
    if (made_ == batches_) return {};
    return [serial = made_++](Batch& batch, Turn& /*turn*/) {
      std::this_thread::sleep_for(std::chrono::microseconds(200 * (4 - serial % 5)));
      batch = batch_of(Table(batch_rows, {"x"}));
      batch.origin = {.files = {"in"}, .first_line = static_cast<uint64_t>(serial) * batch_rows + 1};
    };
  }

 private:
  int batches_;
  int made_ = 0;
};

class Lambda final : public Filter {
 public:
  explicit Lambda(Source::Task process) : process_(std::move(process)) {}
  void process(Batch& batch, Turn& turn) override { process_(batch, turn); }

 private:
  Source::Task process_;
};

class HoldAll final : public Filter {
 public:
  void process(Batch& batch, Turn& turn) override {
    turn.wait();
    held_.push_back(std::exchange(batch, {}));
  }
  std::unique_ptr<Source> finish() override { return source_of(std::move(held_)); }

 private:
  std::vector<Batch> held_;
};

struct Outcome {
  std::vector<int> numbers;
  std::string end;  // "committed", or the error that the sink was aborted with
};

class Recorder final : public Sink {
 public:
  explicit Recorder(Outcome& outcome) : outcome_(outcome) {}

  void write(Batch& batch, Turn& turn) override {
    turn.wait();
    for (const uint32_t row : batch.rows) outcome_.numbers.push_back(number_at(batch, row));
  }
  void commit() override { outcome_.end += "committed"; }
  void abort(const Error& why) override { outcome_.end += why.describe(); }

 private:
  Outcome& outcome_;
};

// The parameter is the number of threads.
class Driver : public testing::TestWithParam<size_t> {
 protected:
  void add(const std::string& name, Source::Task process) {
    stages.append(std::make_unique<Lambda>(std::move(process)));
    stages.filters.back()->name = name;
  }

  void add_rejecting(const std::string& name, const std::vector<int>& bad) {
    add(name, [bad](Batch& batch, Turn& /*turn*/) {
      for (const uint32_t row : batch.rows) {
        if (std::ranges::count(bad, number_at(batch, row)) > 0) batch.reject(row, ErrorClass::eval, "bad");
      }
    });
  }

  Outcome run_batches(int batches) {
    Outcome outcome;
    stages.append(std::make_unique<Counter>(batches));
    stages.append(std::make_unique<Recorder>(outcome));
    try {
      run(stages, {.threads = GetParam()});
      EXPECT_EQ(outcome.end, "committed");
    } catch (const Error& error) {
      EXPECT_EQ(outcome.end, error.describe());
    }
    return outcome;
  }

  Stages stages;
};

TEST_P(Driver, RecordsKeepTheirOrder) { EXPECT_EQ(run_batches(50).numbers, numbers_below(500)); }

TEST_P(Driver, AnEmptySourceIsCommitted) { EXPECT_EQ(run_batches(0).end, "committed"); }

TEST_P(Driver, OrderedSectionsRunInOrder) {
  std::vector<int> serials;
  add("f", [&](Batch& batch, Turn& turn) {
    turn.in_order([&] { serials.push_back(number_at(batch, 0) / batch_rows); });
  });
  run_batches(50);
  EXPECT_EQ(serials, numbers_below(50));
}

TEST_P(Driver, EachOfSeveralSectionsRunsInOrder) {
  std::array<std::vector<int>, 3> serials;
  add("f", [&](Batch& batch, Turn& turn) {
    for (std::vector<int>& seen : serials)
      turn.in_order([&] { seen.push_back(number_at(batch, 0) / batch_rows); });
  });
  run_batches(50);
  for (const std::vector<int>& seen : serials) EXPECT_EQ(seen, numbers_below(50));
}

TEST_P(Driver, EmittedBatchesKeepTheirPlace) {
  const auto one_by_one = [](Batch& batch, Turn& turn) {
    while (batch.rows.size() > 1) {
      Batch first = batch;
      first.rows.resize(1);
      batch.rows.erase(batch.rows.begin());
      turn.emit(first);
    }
  };
  add("f", one_by_one);
  stages.append(make_head(333, {}));
  EXPECT_EQ(run_batches(50).numbers, numbers_below(333));
}

TEST_P(Driver, TheFirstBadRecordIsReportedWhicheverStageFindsIt) {
  add_rejecting("early", {108, 111, 140});
  add_rejecting("late", {105, 130});
  const Outcome outcome = run_batches(50);
  EXPECT_EQ(outcome.end, "late: in:106: bad");
  EXPECT_EQ(outcome.numbers, numbers_below(105));
}

TEST_P(Driver, AnExceptionLetsOnlyEarlierBatchesThrough) {
  add("f", [](Batch& batch, Turn& /*turn*/) {
    if (number_at(batch, 0) >= 100) throw std::runtime_error(std::to_string(number_at(batch, 0)));
  });
  const Outcome outcome = run_batches(50);
  EXPECT_EQ(outcome.end, "f: 100");
  EXPECT_EQ(outcome.numbers, numbers_below(100));
}

TEST_P(Driver, ASatisfiedStageEndsAnEndlessSource) {
  stages.append(make_head(125, {}));
  const Outcome outcome = run_batches(INT32_MAX);
  EXPECT_EQ(outcome.end, "committed");
  EXPECT_EQ(outcome.numbers, numbers_below(125));
}

TEST_P(Driver, BadRecordsBeyondWhatIsWantedDoNotCount) {
  add_rejecting("f", {107, 112});
  stages.append(make_head(105, {}));
  const Outcome outcome = run_batches(50);
  EXPECT_EQ(outcome.end, "committed");
  EXPECT_EQ(outcome.numbers, numbers_below(105));
}

TEST_P(Driver, HeldRecordsGoThroughTheLaterStages) {
  stages.append(make_head(255, {}));
  stages.append(std::make_unique<HoldAll>());
  add_rejecting("after", {252});
  const Outcome outcome = run_batches(50);
  EXPECT_EQ(outcome.end, "after: in:253: bad");
  EXPECT_EQ(outcome.numbers, numbers_below(252));
}

TEST_P(Driver, SkippedRecordsAreSavedInOrder) {
  const ScratchFile rejects;
  const auto skips = std::make_shared<Skips>("f", 3, rejects.path());
  add_rejecting("early", {8, 140});
  add_rejecting("late", {5});
  for (const auto& stage : stages.filters) stage->skips = skips;

  testing::internal::CaptureStderr();
  const Outcome outcome = run_batches(20);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "f: note: skipped 3 bad records, saved in " + rejects.path() + "\n");
  std::vector<int> expected = numbers_below(200);
  std::erase_if(expected, [](int number) { return number == 5 || number == 8 || number == 140; });
  EXPECT_EQ(outcome.numbers, expected);
  const auto line = [](const char* stage, int number) {
    return fmt::format(
        R"({{"stage":"{}","class":"eval","file":"in","line":{},"message":"bad","record":{{"c0":"x"}}}})"
        "\n",
        stage, number);
  };
  EXPECT_EQ(rejects.content(), line("late", 6) + line("early", 9) + line("early", 141));
}

TEST_P(Driver, TheRecordPastTheSkipLimitIsTheError) {
  add_rejecting("f", {100, 111, 122, 133});
  stages.filters[0]->skips = std::make_shared<Skips>("f", 2, "");
  const std::string end = run_batches(50).end;
  EXPECT_TRUE(end.starts_with("f: in:123: bad")) << end;
}

INSTANTIATE_TEST_SUITE_P(Threads, Driver, testing::Values(1, 2, 8));

}  // namespace
}  // namespace filter
