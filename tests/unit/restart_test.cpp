// A job's part of the driver, with a sink that keeps its commits in memory.

#include <gtest/gtest.h>

#include <algorithm>

#include "libfilter/driver/job_part.hpp"
#include "libfilter/driver/skips.hpp"
#include "tests/unit/property.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

// What outlives a run.
struct Store final : Supervisor {
  void skipped(const std::string& /*route*/, std::span<const Reject> bad) override {
    for (const Reject& reject : bad) rejects.push_back(reject.record);
  }
  void committed(const Mark& /*mark*/) override {}
  void failed(const Error& /*error*/) override {}

  Row rows;
  Row rejects;
  std::optional<std::string> mark;
};

class StoreSink final : public Sink {
 public:
  StoreSink(Store& store, size_t commits_left) : store_(store), commits_left_(commits_left) {}

  std::optional<Recovery> recover(const std::string& /*key*/) override {
    return Recovery{store_.mark, {.kind = Receipt::Kind::file}};
  }
  void write(Batch& batch, Turn& turn) override {
    turn.wait();
    for (const Row& row : table_of(batch)) open_.push_back(row[0]);
  }
  void commit_with(const std::string& mark, bool /*last*/) override {
    if (commits_left_-- == 0) fail(ErrorClass::system, "crash");
    std::ranges::move(std::exchange(open_, {}), std::back_inserter(store_.rows));
    store_.mark = mark;
  }
  void commit() override { ADD_FAILURE() << "a sink with marks commits with one"; }

 private:
  Store& store_;
  size_t commits_left_;
  Row open_;
};

// Keeps the first record, the third and so on, and so has state.
class EveryOther final : public Filter {
 public:
  void process(Batch& batch, Turn& turn) override {
    turn.in_order([&] { std::erase_if(batch.rows, [&](uint32_t /*row*/) { return seen_++ % 2 == 1; }); });
  }
  bool save(State& state, Turn& /*turn*/) override {
    state.put("count", std::to_string(seen_));
    return true;
  }
  void restore(const State& state) override { seen_ = std::stoul(std::string(state.get("count"))); }

 private:
  size_t seen_ = 0;
};

// The cell "bad" cannot be parsed.
std::unique_ptr<Source> source_in_batches(const Row& input, size_t size) {
  std::vector<Batch> batches;
  for (size_t first = 0; first < input.size(); first += size) {
    Table table;
    std::vector<Reject> rejects;
    for (size_t i = first; i < std::min(first + size, input.size()); ++i) {
      if (input[i] != "bad") table.push_back({input[i]});
      if (input[i] == "bad")
        rejects.push_back(
            {Error(ErrorClass::parse, "bad"), std::to_string(i), static_cast<uint32_t>(table.size())});
    }
    batches.push_back(batch_of(table));
    batches.back().rejects = std::move(rejects);
  }
  return source_of(std::move(batches));
}

struct Attempt {
  size_t chunk = 2;
  size_t batch_size = 3;
  size_t threads = 2;
  size_t commits = SIZE_MAX;  // before it crashes
};

// Returns the error, if any.
std::string attempt(const Row& input, Store& store, const Attempt& how) {
  Stages stages = source_in_batches(input, how.batch_size);
  stages.append(std::make_unique<EveryOther>());
  stages.append(std::make_unique<StoreSink>(store, how.commits));
  size_t seat = 0;
  const Terms terms = {"visit", how.chunk, {ErrorClass::parse}};
  stages.for_each([&](Stage& stage) {
    stage.seat = ++seat;
    stage.skips = std::make_shared<Skips>(terms.skippable);
  });
  store.rejects.resize(store.mark ? decode_mark(*store.mark).skipped : 0);
  try {
    JobPart part(stages, terms, {"a", "a|b", "a|b|c"}, store);
    RunOptions options = {.threads = how.threads};
    if (part.follow({.ends = part.recover().ends}, options)) run(stages, options);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Restart, GivesTheUnbrokenResultWhereverItCrashes) {
  check_property(150, [] {
    Row input(any_below(60));
    Row rows;
    Row rejects;
    for (size_t i = 0; i < input.size(); ++i) {
      input[i] = any_below(5) == 4 ? "bad" : std::to_string(i);
      if (input[i] == "bad") rejects.push_back(std::to_string(i));
      if (input[i] != "bad" && (i - rejects.size()) % 2 == 0) rows.push_back(input[i]);
    }
    Store store;
    const auto any_attempt = [](size_t commits) {
      return Attempt{1 + any_below(9), 1 + any_below(20), 1 + any_below(4), commits};
    };
    for (size_t crashes = any_below(5); crashes > 0; --crashes)
      attempt(input, store, any_attempt(any_below(4)));
    require_equal(attempt(input, store, any_attempt(SIZE_MAX)), "", "the error");
    require_equal(store.rows, rows, "the rows");
    require_equal(store.rejects, rejects, "the rejects");
    const Mark last = decode_mark(store.mark.value_or(""));
    require_equal(std::tuple(last.last, last.read, last.written, last.skipped),
                  std::tuple(true, input.size(), rows.size(), rejects.size()), "the counts");
  });
}

TEST(Restart, CommitsAfterExactlyEachChunk) {
  Store store;
  EXPECT_EQ(
      attempt({"1", "2", "bad", "4", "5", "6", "7"}, store, {.chunk = 2, .batch_size = 7, .commits = 2}),
      "crash");
  EXPECT_EQ(store.rows, (Row{"1", "4"}));
  EXPECT_EQ(decode_mark(store.mark.value_or("")).read, 4);
}

TEST(Restart, RefusesInputThatChangedBeforeTheMark) {
  for (const Row& changed : {Row{"2", "1", "3"}, Row{"1", "x", "3"}, Row{"1"}, Row{"bad", "1", "2", "3"}}) {
    Store store;
    attempt({"1", "2", "3"}, store, {.commits = 1});
    EXPECT_TRUE(attempt(changed, store, {}).starts_with("the input has changed"));
    EXPECT_EQ(store.rows, Row{"1"});
    EXPECT_EQ(attempt({"1", "2", "mended"}, store, {}), "");
    EXPECT_EQ(store.rows, (Row{"1", "mended"}));
  }
}

TEST(Restart, RefusesADamagedMark) {
  const std::string bytes = encode_mark({.source = "a", .read = 7});
  EXPECT_EQ(decode_mark(bytes).read, 7);
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string damaged = bytes;
    damaged[i] ^= 1;
    EXPECT_THROW(decode_mark(damaged), Error);
    EXPECT_THROW(decode_mark(bytes.substr(0, i)), Error);
  }
}

}  // namespace
}  // namespace filter
