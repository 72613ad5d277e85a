#include "libfilter/ops/sorter.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <string>
#include <vector>

#include "libfilter/ops/sort_key.hpp"
#include "libfilter/record/compare.hpp"

namespace filter {
namespace {

using Pair = std::pair<std::string, std::string>;

// Keys share a long start and often tie. The zero at their ends keeps one from being the start of another.
std::vector<Pair> random_pairs(size_t count, size_t shared) {
  std::mt19937 random(static_cast<uint32_t>(count + shared));
  std::vector<Pair> pairs;
  for (size_t i = 0; i < count; ++i) {
    std::string key(random() % 2 == 0 ? shared : shared / 2, 'p');
    for (size_t left = random() % 8; left > 0; --left) key += "\x01q\x80\xFF"[random() % 4];
    pairs.emplace_back(key + '\0', std::to_string(i));
  }
  return pairs;
}

void expect_stable_sort(const std::vector<Pair>& pairs, Budget budget) {
  Sorter sorter(budget);
  for (const auto& [key, payload] : pairs) {
    char* const key_end = copy(sorter.begin_item(key.size() + payload.size()), key);
    sorter.end_item(key_end, copy(key_end, payload));
  }
  // A multimap keeps equal keys in the order that they came in.
  for (const auto& [key, payload] : std::multimap(pairs.begin(), pairs.end())) {
    const std::optional<Item> item = sorter.peek();
    ASSERT_EQ(item ? Pair(item->key(), item->payload()) : Pair(), Pair(key, payload));
    sorter.pop();
  }
  EXPECT_FALSE(sorter.peek());
}

constexpr size_t plenty = size_t{1} << 28;

TEST(Sorter, SortsStablyInMemory) {
  for (const size_t count : {0, 1, 2, 1024, 1025, 20'000})
    expect_stable_sort(random_pairs(count, 0), {plenty, 1});
}

TEST(Sorter, SortsStablyOnSeveralThreads) { expect_stable_sort(random_pairs(70'000, 12), {plenty, 3}); }

TEST(Sorter, LooksPastLongEqualStarts) {
  for (const size_t shared : {15, 16, 17, 125, 400}) {
    expect_stable_sort(random_pairs(5000, shared), {plenty, 1});
    expect_stable_sort(random_pairs(5000, shared), {100 << 10, 1});
  }
}

TEST(Sorter, MergesMoreRunsThanItCanAtOnce) { expect_stable_sort(random_pairs(30'000, 100), {1, 2}); }

TEST(Sorter, SpillsItemsLargerThanItsBudget) {
  expect_stable_sort(random_pairs(20, 600'000), {100 << 10, 1});
}

std::vector<Value> values_of_every_kind(Arena& arena) {
  std::vector<Value> values = {Value::null(), Value::of_boolean(true), Value::of_real(-0.0)};
  for (const double real : {5e-324, 1e-300, 0.1, 1.5, 1e300}) {
    values.push_back(Value::of_real(real));
    values.push_back(Value::of_real(-real));
  }
  for (const char* text : {"0",
                           "0.00",
                           "1.5",
                           "1.50",
                           "-1.50",
                           "9",
                           "10",
                           "0001-01-01",
                           "1969-12-31",
                           "2024-01-02",
                           "2024-01-02T00:00:00.5Z",
                           "2024-01-02T01:00:00+01:00",
                           "9999-12-31",
                           "",
                           "a",
                           "ab",
                           "B",
                           "\u00e9",
                           "e\u0301",
                           "sixteen letters.",
                           "sixteen letters.+"}) {
    values.push_back(as_found(Value::of_text(arena.copy(text)), arena));
  }
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int i = 0; i < 100; ++i) {
    Int128 units = 0;
    for (size_t digits = 1 + random() % 37; digits > 0; --digits) units = units * 10 + random() % 10;
    const auto scale = static_cast<int>(random() % 39);
    for (const Int128 near : {units, units + 1, -units, -units - 1})
      values.push_back(Value::of_decimal({near, scale}, arena));
  }
  return values;
}

std::string sort_key_of(Value found, bool descending, Arena& arena) {
  const Value value = for_sorting(found, arena);
  char* const start = arena.allocate(longest_sort_key(value) + padding);
  return {start, write_sort_key_padded(start, value, descending)};
}

TEST(SortKey, OrdersAsTheValuesDoAndStartsNoOther) {
  Arena arena;
  const std::vector<Value> values = values_of_every_kind(arena);
  for (const bool descending : {false, true}) {
    std::vector<std::string> keys;
    keys.reserve(values.size());
    for (const Value value : values) keys.push_back(sort_key_of(value, descending, arena));
    for (size_t a = 0; a < values.size(); ++a) {
      for (size_t b = 0; b < values.size(); ++b) {
        ASSERT_EQ(keys[a] < keys[b], sorts_before(values[a], values[b], descending, arena))
            << text_of(values[a], arena) << " and " << text_of(values[b], arena) << ", descending "
            << descending;
        ASSERT_EQ(keys[a].starts_with(keys[b]), keys[a] == keys[b]);
      }
    }
  }
}

}  // namespace
}  // namespace filter
