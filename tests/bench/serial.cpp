// Tells how much of a pipeline's processor time is spent where only one thread can be. See README.md.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <ctime>

#include "libfilter/driver/run.hpp"
#include "libfilter/formats/open_sink.hpp"
#include "libfilter/formats/open_source.hpp"
#include "libfilter/ops/budget.hpp"
#include "libfilter/stages/cut.hpp"
#include "libfilter/stages/group.hpp"
#include "libfilter/stages/map.hpp"
#include "libfilter/stages/sort.hpp"
#include "libfilter/stages/where.hpp"

namespace filter {
namespace {

double seconds_on(clockid_t clock) {
  timespec now = {};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

double thread_seconds() { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }

// Sections that come in different places of a call can run at the same time, so only the longest holds all
// up.
struct Account {
  std::array<std::atomic<double>, 64> in_order = {};
  std::atomic<double> alone = 0;

  double seconds() const { return alone + *std::ranges::max_element(in_order); }
};

struct Accounts {
  Account reading;
  Account ordering;
  Account merging;
  Account writing;
};

class Charge {
 public:
  explicit Charge(std::atomic<double>& account) : account_(account) {}
  ~Charge() { account_ += thread_seconds() - start_; }

 private:
  std::atomic<double>& account_;
  double start_ = thread_seconds();
};

class TimedTurn final : public Turn {
 public:
  TimedTurn(Turn& turn, Account& account) : turn_(turn), account_(account) {}

  void wait() override {
    turn_.wait();
    if (!alone_) alone_.emplace(account_.alone);
  }
  void in_order(const std::function<void()>& section) override {
    turn_.in_order([&] {
      const Charge charge(account_.in_order.at(sections_++));
      section();
    });
  }
  // The later stages keep their own accounts.
  void emit(Batch& batch) override {
    const bool was_alone = alone_.has_value();
    alone_.reset();
    turn_.emit(batch);
    if (was_alone) alone_.emplace(account_.alone);
  }
  void satisfied() override { turn_.satisfied(); }
  void note(std::string_view text) override { turn_.note(text); }

 private:
  Turn& turn_;
  Account& account_;
  size_t sections_ = 0;
  std::optional<Charge> alone_;
};

class TimedSource final : public Source {
 public:
  TimedSource(std::unique_ptr<Source> source, Account& account)
      : source_(std::move(source)), account_(account) {}

  void start() override { source_->start(); }
  Task next() override {
    const Charge charge(account_.alone);
    Task task = source_->next();
    if (!task) return {};
    return [this, task = std::move(task)](Batch& batch, Turn& turn) {
      TimedTurn timed(turn, account_);
      task(batch, timed);
    };
  }

 private:
  std::unique_ptr<Source> source_;
  Account& account_;
};

class TimedFilter final : public Filter {
 public:
  TimedFilter(std::unique_ptr<Filter> stage, Accounts& accounts)
      : stage_(std::move(stage)), accounts_(accounts) {}

  void start() override { stage_->start(); }
  void process(Batch& batch, Turn& turn) override {
    TimedTurn timed(turn, accounts_.ordering);
    stage_->process(batch, timed);
  }
  std::unique_ptr<Source> finish() override {
    const Charge charge(accounts_.merging.alone);
    std::unique_ptr<Source> held = stage_->finish();
    return held ? std::make_unique<TimedSource>(std::move(held), accounts_.merging) : nullptr;
  }

 private:
  std::unique_ptr<Filter> stage_;
  Accounts& accounts_;
};

class TimedSink final : public Sink {
 public:
  TimedSink(std::unique_ptr<Sink> sink, Account& account) : sink_(std::move(sink)), account_(account) {}

  void start() override { sink_->start(); }
  void write(Batch& batch, Turn& turn) override {
    TimedTurn timed(turn, account_);
    sink_->write(batch, timed);
  }
  void commit() override {
    const Charge charge(account_.alone);
    sink_->commit();
  }

 private:
  std::unique_ptr<Sink> sink_;
  Account& account_;
};

void measure(std::string_view name, const std::string& orders, Stages work) {
  Stages stages = open_source(orders);
  stages.append(std::move(work));
  stages.append(open_sink({.path = "/dev/null", .format = "csv"}));
  Accounts accounts;
  stages.source = std::make_unique<TimedSource>(std::move(stages.source), accounts.reading);
  for (auto& stage : stages.filters) stage = std::make_unique<TimedFilter>(std::move(stage), accounts);
  stages.sink = std::make_unique<TimedSink>(std::move(stages.sink), accounts.writing);

  const double start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
  run(stages);
  const double total = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - start;
  const std::array<double, 4> parts = {accounts.reading.seconds(), accounts.ordering.seconds(),
                                       accounts.merging.seconds(), accounts.writing.seconds()};
  fmt::print("| {} | {:.3f} |", name, total);
  for (const double part : parts) fmt::print(" {:.1f}% |", 100 * part / total);
  fmt::print(" {:.1f}% |\n", 100 * (parts[0] + parts[1] + parts[2] + parts[3]) / total);
}

void measure_all(const std::string& orders) {
  // The work is divided as it would be on 16 cores, and run on those that there are.
  const Budget budget = {default_memory(), 16};
  const std::vector<std::string> sums = {"n = count()", "total = sum(price)"};
  Stages filter_and_cut = make_where("country == 'DE' and price > 100");
  filter_and_cut.append(make_cut({"id", "city", "price"}));
  fmt::print(
      "| Case | CPU seconds | Reading | Ordering | Merging | Writing | Serial "
      "|\n|---|---|---|---|---|---|---|\n");
  measure("map", orders, make_map({"total = price * qty", "city = upper(city)"}, {}, budget));
  measure("filter-cut", orders, std::move(filter_and_cut));
  measure("group-few", orders, make_group(parse_fields("country,product"), sums, budget));
  measure("group-many", orders, make_group(parse_fields("customer"), sums, budget));
  measure("sort", orders, make_sort({"country", "price:desc"}, budget));
}

}  // namespace
}  // namespace filter

int main(int argc, char** argv) try {
  if (argc != 2) filter::fail_usage("usage: bench_serial ORDERS.csv");
  filter::measure_all(argv[1]);
} catch (const filter::Error& error) {
  fmt::print(stderr, "{}\n", error.describe());
  return error.exit_status();
}
