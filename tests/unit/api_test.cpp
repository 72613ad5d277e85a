#include <gtest/gtest.h>
#include <sys/stat.h>

#include <fstream>

#include "libfilter/libfilter.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

using namespace std::chrono_literals;

class Api : public testing::Test {
 protected:
  std::string path(const std::string& name) const { return folder_.path(name); }
  std::string contents(const std::string& name) const { return folder_.content(name); }

  std::string file(const std::string& name, const std::string& text) const {
    std::ofstream(path(name)) << text;
    return path(name);
  }

  // Large enough for many batches.
  std::string numbers(int count) const {
    std::string text = "n\n";
    for (int n = 1; n <= count; ++n) text += std::to_string(n) + "\n";
    return file("numbers.csv", text);
  }

  std::string csv(Chain chain) const {
    std::move(chain).write(path("out.csv")).run();
    return contents("out.csv");
  }

  // The message, without the folder.
  std::string failure(const std::function<void()>& action) const {
    try {
      action();
    } catch (const Error& error) {
      std::string message = error.describe();
      if (const size_t at = message.find(folder_.path()); at != std::string::npos)
        message.erase(at, folder_.path().size());
      return message.substr(0, message.find(';'));
    }
    return "none";
  }

 private:
  ScratchFolder folder_;
};

TEST_F(Api, ReadsCellsAsExpressionsDo) {
  const std::string in = file("in.csv", "Sum;Day;Code;Ok;None\n1.234,50;31.01.2024;007;true;\n");
  Results results = Chain().read(in).pull();
  const Record& record = *results.begin();
  EXPECT_EQ(record.number("sum"), 1234.5);
  EXPECT_EQ(static_cast<int64_t>(record.decimal("sum").units), 123450);
  EXPECT_EQ(record.time("day"), std::chrono::sys_days(2024y / 1 / 31));
  EXPECT_EQ(record.text("code"), "007");
  EXPECT_EQ(record.integer("code"), 7);
  EXPECT_TRUE(record.boolean("ok") && record.is_null("none") && record.has("none") && !record.has("other"));
  EXPECT_EQ(record.place().line, 2U);
  EXPECT_EQ(record.names().size(), 5U);
  EXPECT_EQ(failure([&] { record.integer("sum"); }),
            R"(sum is "1.234,50", which is not an integer of 64 bits)");
  EXPECT_EQ(failure([&] { record.number("none"); }), "none is null, which is not a number");
  EXPECT_EQ(failure([&] { record.text("cod"); }), R"(no field is named "cod")");
}

TEST_F(Api, DeclaredFieldsAreThereWhetherSetOrNot) {
  const auto mark = [](Record& record) {
    if (record.integer("a") == 2) record.drop();
    if (record.integer("a") != 3) return;
    record.set("b", std::string(record.text("b")) + "!");
    record.set("c", record.value("b"));
  };
  EXPECT_EQ(csv(Chain().read(file("in.csv", "a,B\n1,1.10\n2,x\n3,y\n")).each({"b", "c"}, mark)),
            "a,B,c\n1,1.10,\n3,y!,y!\n");
  EXPECT_EQ(csv(Chain().read(file("in.csv", "a,B\n")).each({"b", "c"}, mark)), "a,B,c\n");
  EXPECT_EQ(failure([&] { csv(Chain().read(file("in.csv", "a,b\n3,y\n")).each({"b"}, mark)); }),
            R"(each: the function sets "c")");
}

TEST_F(Api, KeepsOrderOnManyThreads) {
  int64_t expected = 0;
  for (const Record& record :
       Chain({.threads = 4})
           .read(numbers(200000))
           .each({"twice"}, [](Record& record) { record.set("twice", 2 * record.integer("n")); })
           .each({"sum"}, int64_t{0},
                 [](Record& record, int64_t& sum) { record.set("sum", sum += record.integer("twice")); })
           .pull()) {
    ++expected;
    ASSERT_EQ(record.integer("sum"), expected * (expected + 1));
  }
  EXPECT_EQ(expected, 200000);
}

TEST_F(Api, BadRecordsAreSkippedAndOtherExceptionsAreNot) {
  const auto check = [](Record& record) {
    if (record.integer("n") == 2) record.reject("two");
    if (record.integer("n") == 4) throw std::out_of_range("four");
  };
  EXPECT_EQ(csv(Chain({.rejects = path("bad.jsonl")}).read(numbers(3)).each({}, check)), "n\n1\n3\n");
  EXPECT_NE(contents("bad.jsonl").find(R"("record":{"n":2})"), std::string::npos);
  EXPECT_EQ(failure([&] { csv(Chain().read(numbers(3)).each({}, check)); }), "each: numbers.csv:3: two");
  EXPECT_EQ(failure([&] { csv(Chain({.skip_limit = 9}).read(numbers(5)).each({}, check)); }),
            "each: numbers.csv:5: four");
  EXPECT_EQ(contents("out.csv"), "n\n1\n3\n");
}

TEST_F(Api, PullGivesTheRecordsBeforeAnError) {
  int64_t last = 0;
  const std::string message = failure([&] {
    for (const Record& record : Chain().read(numbers(200000)).validate({"n < 150000"}).pull())
      last = record.integer("n");
  });
  EXPECT_TRUE(message.starts_with("validate: numbers.csv:150001: ")) << message;
  EXPECT_EQ(last, 149999);
}

TEST_F(Api, LeavingAPullStopsASourceThatIsWaiting) {
  ASSERT_EQ(mkfifo(path("live.csv").c_str(), 0600), 0);
  std::fstream writer(path("live.csv"), std::ios::in | std::ios::out);
  writer << "n\n1\n2\n" << std::flush;
  EXPECT_EQ(Chain().read(path("live.csv")).pull().begin()->integer("n"), 1);
}

TEST_F(Api, APipelineThatStopsReadingDoesNotKillTheProgram) {
  Chain().read(numbers(900000)).write_pipeline("head -c 1 > " + path("first")).run();
  EXPECT_EQ(contents("first").size(), 1U);
}

TEST_F(Api, FeedTakesEveryKindOfValue) {
  Feed feed = Chain().write(path("out.jsonl")).push({"a", "b", "c"});
  feed.add({UINT64_MAX, 0.5, true});
  feed.add({Decimal{30, 2}, std::chrono::sys_days(2024y / 2 / 29), std::optional<int>()});
  EXPECT_EQ(failure([&] { feed.add({1, "\xff", 1}); }), "the value for b is not UTF-8");
  EXPECT_EQ(failure([&] { feed.add({1}); }), "the feed has 3 fields, and this record has 1");
  feed.add({0, std::string("007"), nullptr});
  feed.commit();
  EXPECT_EQ(
      contents("out.jsonl"),
      "{\"a\":18446744073709551615,\"b\":0.5,\"c\":true}\n{\"a\":0.30,\"b\":\"2024-02-29\",\"c\":null}\n"
      "{\"a\":0,\"b\":\"007\",\"c\":null}\n");
}

TEST_F(Api, FeedPublishesOnlyOnCommit) {
  Chain().write(path("out.csv")).push({"n"}).commit();
  EXPECT_EQ(contents("out.csv"), "n\n");
  {
    Feed feed = Chain().write(path("out.csv")).push({"n"});
    for (int n = 0; n < 50000; ++n) feed.add({n});
  }
  EXPECT_EQ(contents("out.csv"), "n\n");
}

TEST_F(Api, EndlessFeedLearnsOfAnEndOrAnError) {
  const auto feed_for_ever = [](Chain chain) {
    Feed feed = std::move(chain).push({"n"});
    for (int n = 1; feed.add({n});) ++n;
    feed.commit();
  };
  std::string seen;
  feed_for_ever(Chain().head(2).call([&](const Record& record) { seen += record.json(); }));
  EXPECT_EQ(seen, R"({"n":1}{"n":2})");
  const std::string message =
      failure([&] { feed_for_ever(Chain().validate({"n != 40000"}).write(path("a.csv"))); });
  EXPECT_TRUE(message.starts_with("validate: feed:40000: ")) << message;
}

TEST_F(Api, FiltersAndDatabases) {
  Chain()
      .read(file("in.jsonl", R"({"k":"a","v":[1,2,2]} {"k":"b","v":[5]})"))
      .unnest("v")
      .unique()
      .write_sqlite(path("a.db"), {.table = "t"})
      .run();
  const auto table = [&] { return Chain().read_sqlite(path("a.db"), "SELECT * FROM t WHERE v > $1", {"0"}); };
  EXPECT_EQ(csv(table().tail(2).rename({"w=v"}).exclude({"k"})), "w\n2\n5\n");
  EXPECT_EQ(csv(table().sample(3, 1).stats().cut({"field", "max"})), "field,max\nk,b\nv,5\n");
  const PivotOptions pivot = {{Field("all")}, "k", "v"};
  EXPECT_EQ(csv(table().head(1, "k").map({"all = 1"}).wider(pivot)), "all,a,b\n1,1,5\n");
  EXPECT_EQ(csv(Chain().read(path("out.csv")).longer(pivot)), "all,k,v\n1,a,1\n1,b,5\n");
}

TEST_F(Api, RefusesAChainOfTheWrongShape) {
  EXPECT_EQ(failure([&] { Chain().head(1).run(); }), "run() needs a chain with a source and a sink");
  EXPECT_EQ(failure([&] { Chain().head(1).read(numbers(1)).run(); }),
            "read is a source, and must come first");
  EXPECT_EQ(failure([&] { Chain().write(path("a.csv")).head(1).run(); }), "head comes after the sink, write");
}

TEST_F(Api, MarksHoldTheMemory) {
  const auto make = [] {
    return each_record({"row"}, 0, [](Record& record, int& row) { record.set("row", ++row); });
  };
  struct Saving final : Filter {
    void process(Batch& batch, Turn& turn) override {
      inner->process(batch, turn);
      EXPECT_TRUE(inner->save(*state, turn));
    }
    std::unique_ptr<Filter> inner;
    State* state = nullptr;
  };
  Mark mark;
  State state(mark, "mine");
  auto first = std::make_unique<Saving>();
  first->inner = make();
  first->state = &state;
  csv(Chain().read(numbers(2)).then("mine", std::move(first)));
  std::unique_ptr<Filter> second = make();
  second->restore(state);
  EXPECT_EQ(csv(Chain().read(numbers(1)).then("mine", std::move(second))), "n,row\n1,3\n");
}

}  // namespace
}  // namespace filter
