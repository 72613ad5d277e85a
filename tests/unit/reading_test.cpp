// How cells are read as numbers, dates and keys.

#include "libfilter/record/reading.hpp"

#include <gtest/gtest.h>

#include <ctime>
#include <map>
#include <random>

#include "libfilter/ops/key_table.hpp"
#include "libfilter/record/dates.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// A fault shows as "?".
std::string shown(Value value) {
  Arena arena;
  return value.is(Kind::fault) ? "?" : std::string(text_of(value, arena));
}

void expect_numbers(DecimalMark mark, const Pairs& pairs) {
  Arena arena;
  for (const auto& [cell, number] : pairs)
    EXPECT_EQ(shown(as_number(Value::of_cell(cell, {.mark = mark}), arena)), number) << cell;
}

void expect_dates(Style style, const Pairs& pairs) {
  for (const auto& [cell, date] : pairs)
    EXPECT_EQ(shown(as_moment(Value::of_cell(cell, style))), date) << cell;
}

TEST(Numbers, KeepTheirScale) {
  expect_numbers(DecimalMark::open, {{"0.10", "0.10"},
                                     {"007", "7"},
                                     {" +4 ", "4"},
                                     {".5", "0.5"},
                                     {"1.50e1", "15.0"},
                                     {"12E3", "12000"},
                                     {"9223372036854775808", "9223372036854775808"},
                                     {"1e40", "1e+40"}});
}

TEST(Numbers, TakeSignsAndSeparators) {
  expect_numbers(DecimalMark::open, {{"1,234.5", "1234.5"},
                                     {"1.234,5", "1234.5"},
                                     {"1\u202F234,5", "1234.5"},
                                     {"12,34,567", "1234567"},
                                     {"£97.40", "97.40"},
                                     {"9%", "0.09"},
                                     {"(3.20)", "-3.20"},
                                     {"−2", "-2"}});
}

TEST(Numbers, TheDecimalMarkSettlesWhatIsAmbiguous) {
  expect_numbers(DecimalMark::open, {{"1,234", "?"}, {"1.234", "1.234"}, {"12,5", "12.5"}});
  expect_numbers(DecimalMark::open_strict, {{"1,234", "?"}, {"1.234", "?"}, {"1.25", "1.25"}});
  expect_numbers(DecimalMark::point, {{"1,234", "1234"}, {"12,5", "?"}});
  expect_numbers(DecimalMark::comma, {{"1,234", "1.234"}, {"1.234", "1234"}, {"12.5", "?"}});
}

TEST(Numbers, MissingValuesAreNullAndOtherTextIsAFault) {
  expect_numbers(DecimalMark::open, {{"", ""},
                                     {" ", ""},
                                     {"n/a", ""},
                                     {"NaN", ""},
                                     {"12 kg", "?"},
                                     {"#DIV/0!", "?"},
                                     {"0x10", "?"},
                                     {"inf", "?"},
                                     {"-", "?"},
                                     {"1e", "?"},
                                     {"1.2.3", "?"},
                                     {"1e999", "?"}});
}

TEST(Numbers, CodesAreNotPlainlyNumbers) {
  Arena arena;
  for (const char* plain : {"0", "-12", "1.10", "1.5e3", "123456789012345678"})
    EXPECT_EQ(plain_number(plain, DecimalMark::open, arena), plain);
  for (const char* code : {"007", "+44", ".5", "12E3", "1234567890123456789", "12,5", "5%", ""})
    EXPECT_EQ(plain_number(code, DecimalMark::open, arena), std::nullopt) << code;
}

TEST(Dates, EachSpellingOfADay) {
  for (const char* cell : {"2024-01-31", "2024/01/31", "31.01.2024", "1/31/2024", "31 Jan 2024",
                           "Jan 31 2024", "31-Jan-2024", "Wednesday, January 31st, 2024"})
    expect_dates({}, {{cell, "2024-01-31"}});
}

TEST(Dates, TimesKeepTheirOffset) {
  expect_dates({}, {{"2024-01-31 9:05", "2024-01-31T09:05:00Z"},
                    {"1/31/2024 12:30 AM", "2024-01-31T00:30:00Z"},
                    {"2024-01-31T23:59:59.25-0330", "2024-01-31T23:59:59.250-03:30"},
                    {"1969-12-31T23:59:59.000000001Z", "1969-12-31T23:59:59.000000001Z"}});
}

TEST(Dates, WhatIsOpenOrImpossibleIsAFault) {
  for (const char* cell :
       {"03/04/2024", "31/01/24", "2023-02-29", "2024-13-01", "2024-01-31 25:00", "20240131"})
    expect_dates({}, {{cell, "?"}});
  expect_dates({.order = DateOrder::day_first}, {{"03/04/2024", "2024-04-03"}, {"1/31/2024", "?"}});
  expect_dates({.order = DateOrder::month_first, .century_from = 1950},
               {{"03/04/49", "2049-03-04"}, {"03/04/50", "1950-03-04"}});
}

TEST(Dates, TheCalendarAgreesWithTheCLibrary) {
  for (int64_t day = -354285; day <= 2932896; day += 97) {
    const time_t seconds = day * seconds_per_day;
    std::tm fields = {};
    std::array<char, 32> text = {};
    std::strftime(text.data(), text.size(), "%Y-%m-%d", gmtime_r(&seconds, &fields));
    ASSERT_EQ(shown(Value::of_date(day)), text.data());
    ASSERT_EQ(as_moment(Value::of_text(text.data())).days(), day);
  }
}

std::vector<uint32_t> key_numbers(const Table& table, KeyTable& keys) {
  const Batch batch = batch_of(table);
  std::vector<Cells> columns;
  columns.reserve(batch.columns.size());
  for (const Column& column : batch.columns) columns.push_back(column.cells);
  Arena arena;
  std::vector<uint32_t> numbers(table.size());
  Days days;
  keys.insert(make_keys(columns, batch.rows, arena, days), numbers);
  return numbers;
}

TEST(Dates, TheQuickWayTakesJustTheDaysThatTheScannerDoes) {
  for (const std::string day : {"2024-02-29", "2023-02-28", "1999-12-31", "0000-01-01", "2021-04-30"}) {
    for (size_t at = 0; at < day.size(); ++at) {
      for (const char changed : std::string_view("012349-:,\xB0")) {
        const std::string text = std::string(day).replace(at, 1, 1, changed);
        const bool is_day = is_iso_date(text);
        EXPECT_EQ(shown(read_iso_day(text)), is_day ? text : "") << text;
      }
    }
  }
}

TEST(Keys, CompareAsTextButForSpacesNormalFormAndAZeroFraction) {
  KeyTable keys;
  EXPECT_EQ(
      key_numbers({{"7"}, {" 7 "}, {"7.0"}, {"007"}, {"1.10"}, {"1.1"}, {"é"}, {"e\u0301"}, {"É"}}, keys),
      (std::vector<uint32_t>{0, 0, 0, 1, 2, 3, 4, 4, 5}));
}

TEST(Keys, TheFieldsOfAKeyDoNotRunTogether) {
  KeyTable keys;
  EXPECT_EQ(key_numbers({{"ab", "c"}, {"a", "bc"}, {"abc", ""}, {"", "abc"}, {"a", "bc"}}, keys),
            (std::vector<uint32_t>{0, 1, 2, 3, 1}));
}

TEST(Keys, AreNumberedByFirstAppearanceAsTheTableGrows) {
  std::mt19937 random(1);
  std::map<std::string, uint32_t> model;
  KeyTable keys;
  for (int batch = 0; batch < 10; ++batch) {
    Table table;
    std::vector<uint32_t> expected;
    for (int row = 0; row < 2000; ++row) {
      // On both sides of the size up to which a key lies in its slot.
      table.push_back({std::string(random() % 14, 'k') + std::to_string(random() % 300) +
                       std::string(random() % 3 * 15, 'z')});
      expected.push_back(model.try_emplace(table.back()[0], model.size()).first->second);
    }
    ASSERT_EQ(key_numbers(table, keys), expected);
  }
  Arena arena;
  const std::vector<std::string_view> listed = keys.keys(arena);
  ASSERT_EQ(listed.size(), model.size());
  for (const auto& [key, number] : model) ASSERT_EQ(listed[number], key);
}

TEST(Numbers, AColumnIsReadAsItsCellsAreAlone) {
  const std::vector<std::string> odd = {"",     "-1.50", "1,50", "1.5",  "15",        ".50",      "1.",
                                        "1:50", "1/.50", "1..0", "é.50", "123456.78", "\"7.25\"", " 7.25"};
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const std::string fraction = std::string(".0123456").substr(0, round % 7 == 0 ? 0 : round % 7 + 1);
    std::string text;
    std::vector<uint32_t> index = {0};
    std::vector<uint32_t> rows;
    for (uint32_t row = 0; row < 200; ++row) {
      text += random() % (2 + round) == 0 ? odd[random() % odd.size()]
                                          : std::to_string(random() % 1000 >> random() % 10) + fraction;
      index.push_back((text += ';').size());
      rows.push_back(row);
    }
    const Block block = block_of(text);
    const Cells cells = {.data = block.text.data(),
                         .index = index.data(),
                         .stride = 1,
                         .encoding = Encoding::csv,
                         .quoting = Quoting::loose,
                         .style = {.mark = static_cast<DecimalMark>(round % 4)}};
    Arena arena;
    std::vector<Value> numbers(rows.size());
    cells.numbers(rows, numbers.data(), arena);
    for (const uint32_t row : rows) {
      const Value alone = as_number(cells.value(row, arena), arena);
      ASSERT_EQ(numbers[row].kind(), alone.kind()) << cells.raw(row);
      ASSERT_TRUE(!alone.is_number() || text_of(numbers[row], arena) == text_of(alone, arena))
          << cells.raw(row);
    }
  }
}

}  // namespace
}  // namespace filter
