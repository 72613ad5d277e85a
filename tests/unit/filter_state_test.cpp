// The filters' save() and restore(): a run that is broken off after any record, and resumed by new filters,
// must give what an unbroken one does.

#include <gtest/gtest.h>

#include <algorithm>
#include <span>

#include "libfilter/formats/csv/csv_source.hpp"
#include "libfilter/formats/json/json_source.hpp"
#include "libfilter/stages/cut.hpp"
#include "libfilter/stages/head.hpp"
#include "libfilter/stages/join.hpp"
#include "libfilter/stages/map.hpp"
#include "libfilter/stages/pivot.hpp"
#include "libfilter/stages/unnest.hpp"
#include "libfilter/stages/where.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

using Lines = std::vector<std::string>;
using Make = std::function<Stages()>;

constexpr Budget budget = {64 << 20, 1};

std::vector<Batch> parse(const std::string& text) {
  const ScratchFile file(text);
  const TextOptions options = {.paths = {file.path()}};
  return batches_of(text.starts_with('{') ? make_json_source(options) : make_csv_source(options));
}

// A batch for each record, which has only that record's fields.
std::vector<Batch> records_of(const std::string& text) {
  std::vector<Batch> records;
  for (const Batch& batch : parse(text)) {
    for (const uint32_t row : batch.rows) {
      Batch& record = records.emplace_back(batch);
      record.rows = {row};
      std::vector<uint32_t> used = record.used_columns();
      std::ranges::sort(used);
      record.keep_columns(used);
    }
  }
  return records;
}

// Drives one tool's filters on one thread, and writes each record that comes out as JSON.
class Drive {
 public:
  Drive(const Make& make, Lines& output) : stages_(make()), output_(output) {}

  void feed(std::span<const Batch> batches) {
    for (const Batch& batch : batches) push(0, batch);
  }

  std::optional<std::string> save() {
    Mark mark;
    State state(mark, "tool");
    LoneTurn turn = turn_of(0);
    for (const auto& filter : stages_.filters) {
      if (!filter->save(state, turn)) return std::nullopt;
    }
    return encode_mark(mark);
  }

  void restore(const std::string& bytes) {
    Mark mark = decode_mark(bytes);
    for (const auto& filter : stages_.filters) filter->restore(State(mark, "tool"));
  }

  void finish() {
    for (size_t position = 0; position < stages_.filters.size(); ++position) {
      const std::unique_ptr<Source> held = stages_.filters[position]->finish();
      for (Source::Task task; held && (task = held->next());) call(position, {}, task);
    }
  }

 private:
  LoneTurn turn_of(size_t position) {
    return LoneTurn([this, position](Batch& batch) { push(position + 1, std::exchange(batch, {})); });
  }

  void call(size_t position, Batch batch, const Source::Task& task) {
    LoneTurn turn = turn_of(position);
    task(batch, turn);
    for (const Reject& reject : std::exchange(batch.rejects, {})) std::erase(batch.rows, reject.row);
    turn.emit(batch);
  }

  void push(size_t position, const Batch& batch) {
    if (batch.is_vacant()) return;
    if (position < stages_.filters.size()) {
      return call(position, batch,
                  [&](Batch& mine, Turn& turn) { stages_.filters[position]->process(mine, turn); });
    }
    Arena arena;
    for (const uint32_t row : batch.rows) output_.emplace_back(batch.record_as_object(row, arena).chars());
  }

  Stages stages_;
  Lines& output_;
};

// The records that come out, then the error if there is one.
Lines broken_run(const Make& before, const Make& after, std::span<const Batch> records, size_t split) {
  Lines output;
  try {
    Drive first(before, output);
    first.feed(records.first(split));
    const std::optional<std::string> mark = first.save();
    if (!mark) return {"declined"};
    Drive second(after, output);
    second.restore(*mark);
    // What a resumed filter saves must be whole, too.
    Drive third(after, output);
    third.restore(second.save().value_or(*mark));
    third.feed(records.subspan(split));
    third.finish();
  } catch (const Error& error) {
    output.emplace_back(error.what());
  }
  return output;
}

Lines unbroken_run(const Make& make, std::span<const Batch> records) {
  Lines output;
  try {
    Drive drive(make, output);
    drive.feed(records);
    drive.finish();
  } catch (const Error& error) {
    output.emplace_back(error.what());
  }
  return output;
}

// Returns the last line.
std::string expect_resumes(const Make& make, const std::string& input) {
  const std::vector<Batch> records = records_of(input);
  const Lines whole = unbroken_run(make, records);
  for (size_t split = 0; split <= records.size(); ++split)
    EXPECT_EQ(broken_run(make, make, records, split), whole) << "after record " << split;
  return whole.empty() ? "" : whole.back();
}

std::string mended(const Make& before, const Make& after, const std::string& input, size_t split) {
  return broken_run(before, after, records_of(input), split).back();
}

Make map(const Lines& assignments, const std::string& keys = "") {
  return
      [=] { return make_map(assignments, keys.empty() ? std::vector<Field>() : parse_fields(keys), budget); };
}

Make join(const std::string& right, JoinKind kind = JoinKind::left, size_t memory = budget.memory) {
  return [=]() -> Stages {
    return make_join(
        {parse_fields("k"), parse_fields("k"), kind, false, [=] { return source_of(parse(right)); }},
        {memory, 1});
  };
}

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

const char* const table =
    "k,x,t\na,1.50,p\nb,,\na key that is longer than sixteen bytes,1e300,q\na,2,\nb,7,007\n,3,r\na,0.125,s\n"
    "a key that is longer than sixteen bytes,1,\nb,99999999999999999999999,u\na,4,\nb,5,\n";

// `early` is only in the first record, and `late` only in the last.
const char* const objects =
    R"({"k":"a","early":[1,2]} {"k":"b","x":2} {"x":3,"k":"a"} {"k":"c","late":{"p":1}})";

TEST(FilterState, Windows) {
  const Lines windows = {"n = row_number()",       "c = cumsum(x)",    "l = lag(t, 2)",
                         "m = rolling_mean(x, 3)", "f = fill_down(t)", "d = lag(cumsum(x)) + lag(x / 3)",
                         "x = cumsum(x)",          "x = cumsum(x)"};
  EXPECT_TRUE(has(expect_resumes(map(windows), table), R"("n":11,)"));
  EXPECT_TRUE(
      has(expect_resumes(map(windows, "k"), table), R"("n":4,"c":100000000000000000000011,"l":"007")"));
}

TEST(FilterState, CountingFilters) {
  EXPECT_TRUE(has(expect_resumes([] { return make_where("row_number() % 4 == 0"); }, table), "sixteen"));
  EXPECT_TRUE(has(
      expect_resumes([] { return make_validate({"row_number() > 2", "row_number() < 4"}); }, table), "007"));
  EXPECT_TRUE(has(expect_resumes([] { return make_head(5, {}); }, table), "007"));
  EXPECT_TRUE(has(expect_resumes([] { return make_head(2, parse_fields("k")); }, table), "sixteen"));
}

TEST(FilterState, AFieldNeedsOneRecordOnEitherSideOfTheMark) {
  for (const std::string field : {"early", "LATE", "typo"}) {
    const std::vector<Make> filters = {
        map({"a = " + field, "b = a"}),
        map({"a = lag(" + field + ")"}),
        map({"a = row_number()"}, field),
        [=] { return make_where("k != " + field); },
        [=] { return make_cut({"k", field}); },
        [=] { return make_cut({field + "*"}, CutMode::exclude); },
        [=] { return make_head(1, parse_fields(field)); },
        [=] { return make_unnest(Field(field)); },
        [=] { return make_longer({.keys = parse_fields(field), .names = "name", .values = "value"}); }};
    for (const Make& make : filters)
      EXPECT_EQ(has(expect_resumes(make, objects), "no field is named"), field == "typo") << field;
  }
}

TEST(FilterState, AMendedExpression) {
  const Make sum = map({"c = cumsum(x)"});
  EXPECT_TRUE(has(mended(sum, map({"y = 1", "c = cumsum(try(x, 0))"}), objects, 2), R"("c":5)"));
  EXPECT_TRUE(has(mended(sum, map({"total = 1 + cumsum(x)"}), objects, 2), R"("total":6)"));
  EXPECT_TRUE(has(mended(sum, map({"c = early"}), objects, 2), R"("c":null)"));
  EXPECT_TRUE(has(mended(sum, map({"c = erly"}), objects, 2), "no field is named"));
  EXPECT_TRUE(has(mended(map({"a = 1", "b = a"}), map({"b = a"}), table, 2), "no field is named"));
}

TEST(FilterState, NotWhatNeedsTheRecordsBeforeTheMark) {
  for (const Make& after :
       {map({"c = lag(x)"}), map({"c = cumsum(x)"}, "k"), map({"c = sum(x)"}), map({"c = rank(x)"})})
    EXPECT_TRUE(has(mended(map({"c = cumsum(x)"}), after, table, 2), "the step has changed"));
  EXPECT_TRUE(has(mended(join("k\na\n"), join("k\na\n", JoinKind::full), table, 2), "the step has changed"));
}

TEST(FilterState, JoinKeepsItsNames) {
  const std::string right = "k,early,x\na,1,2\nc,3,4\na,5,6\n";
  EXPECT_EQ(expect_resumes(join(right), objects), R"({"k":"c","late":{"p":1},"early_right":3,"x":4})");
  EXPECT_TRUE(has(expect_resumes(join(right, JoinKind::anti), objects), R"("b")"));
}

TEST(FilterState, JoinNeedsTheSameRightSide) {
  const Make before = join("k,v\na,1\nc,2\na,3\n");
  EXPECT_TRUE(has(mended(before, join("k,v\n\"c\",2\na,1\na,3\n"), objects, 2), R"("v":2)"));
  for (const char* const right :
       {"k,v\na,3\nc,2\na,1\n", "k,w\na,1\nc,2\na,3\n", "k,v\na,1\nd,2\na,3\n", "k,v\n"}) {
    for (const size_t split : {2, 4})
      EXPECT_TRUE(has(mended(before, join(right), objects, split), "have changed")) << right;
  }
}

TEST(FilterState, DaysOfBothKindsStillClash) {
  const std::vector<Batch> open = records_of("k\n03/04/2024\n");
  const std::vector<Batch> records = {open[0], records_of("k\n2024-04-03\n")[0]};
  const Make make = map({"n = row_number()"}, "k");
  EXPECT_TRUE(has(broken_run(make, make, records, 1).back(), "read two ways"));
  // Each stage has a check of its own.
  EXPECT_FALSE(has(unbroken_run(make, open).back(), "read two ways"));
}

TEST(FilterState, FiltersThatHoldMuchDecline) {
  for (const Make& make : {map({"s = sum(x)"}), join(table, JoinKind::right), join(table, JoinKind::left, 1)})
    EXPECT_EQ(mended(make, make, table, 2), "declined");
  const Make lag = map({R"(l = lag(lpad("", 400000, "x"), 5) == t)"});
  EXPECT_NE(mended(lag, lag, table, 2), "declined");
  EXPECT_EQ(mended(lag, lag, table, 3), "declined");
}

}  // namespace
}  // namespace filter
