#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "libfilter/driver/run.hpp"
#include "libfilter/stages/group.hpp"
#include "libfilter/stages/map.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

// Equal numbers are spelled in several ways, and the keys are short and long.
std::vector<Batch> random_batches(size_t keys) {
  std::mt19937 random(static_cast<uint32_t>(keys));
  std::vector<Batch> batches;
  while (batches.size() < 30) {
    Table table;
    for (size_t rows = random() % 1500; rows > 0; --rows) {
      const size_t key = random() % keys;
      table.push_back({fmt::format("k{:0{}}", key, key % 20),
                       fmt::format("{}.{:0<{}}", random() % 7, random() % 2 * 5, 1 + random() % 3)});
    }
    if (!table.empty()) batches.push_back(batch_of(table));
  }
  return batches;
}

Table through(Stages work, const std::vector<Batch>& batches, size_t threads) {
  Stages stages = source_of(batches);
  stages.append(std::move(work));
  return read_all(std::move(stages), threads);
}

// Many threads with much memory divide the keys, and little memory spills.
constexpr std::array<Budget, 3> budgets = {{{size_t{8} << 30, 8}, {256 << 10, 3}, {1 << 20, 1}}};

TEST(Grouper, NeitherThreadsNorMemoryChangeTheGroups) {
  const std::vector<std::string> calls = {"n = count()",   "s = sum(c1 / 3)",       "m = median(c1)",
                                          "f = first(c1)", "q = quantile(c1, 0.9)", "d = count_distinct(c1)",
                                          "l = list(c1)"};
  for (const size_t keys : {3, 9000}) {
    const std::vector<Batch> batches = random_batches(keys);
    const Table expected = through(make_group(parse_fields("c0"), calls, {1 << 30, 1}), batches, 1);
    EXPECT_GT(expected.size(), keys / 2);
    for (const Budget budget : budgets)
      EXPECT_EQ(through(make_group(parse_fields("c0"), calls, budget), batches, budget.threads), expected);
  }
}

TEST(Grouper, NorTheRecordsOfASecondPass) {
  const std::vector<std::string> calls = {"r = rank(c1)", "s = c1 - mean(c1)"};
  const std::vector<Batch> batches = random_batches(50);
  const Table expected = through(make_map(calls, parse_fields("c0"), {1 << 30, 1}), batches, 1);
  EXPECT_GT(expected.size(), 10'000);
  for (const Budget budget : budgets)
    EXPECT_EQ(through(make_map(calls, parse_fields("c0"), budget), batches, budget.threads), expected);
}

}  // namespace
}  // namespace filter
