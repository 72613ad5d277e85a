// The sinks and the database sources, called as the driver calls them in a job. tests/faults kills them.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "libfilter/formats/csv/csv_source.hpp"
#include "libfilter/formats/open_sink.hpp"
#include "libfilter/formats/partial_file.hpp"
#include "libfilter/formats/sql/sql_sink.hpp"
#include "libfilter/formats/sqlite/connection.hpp"
#include "libfilter/formats/sqlite/sqlite.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

namespace fs = std::filesystem;

// One run of a sink and its filters. Dropping it is a failure.
class Attempt {
 public:
  explicit Attempt(Stages stages, const std::string& key = "visit")
      : stages_(std::move(stages)), recovery_(stages_.sink->recover(key).value()) {
    if (recovery_.mark) mark_ = decode_mark(*recovery_.mark);
    if (mark_.last) return;
    for (const auto& filter : stages_.filters) filter->restore(State(mark_, "sink"));
    stages_.for_each([](Stage& stage) { stage.start(); });
  }

  const Mark& mark() const { return mark_; }
  const Receipt& receipt() const { return recovery_.receipt; }

  Attempt& write(const Table& table) { return write_batch(batch_of(table)); }

  Attempt& write_batch(Batch batch) {
    mark_.read += batch.rows.size();
    pass(0, batch);
    return *this;
  }

  // Takes a batch as far as another thread may while the next mark is being committed.
  Attempt& run_ahead(Batch batch) {
    struct NeverComes final : LoneTurn {
      void wait() override { throw Cancelled(); }
    } turn;
    EXPECT_THROW(stages_.filters.back()->process(batch, turn), Cancelled);
    return *this;
  }

  Attempt& commit() {
    for (size_t i = 0; i < stages_.filters.size(); ++i) {
      State state(mark_, "sink");
      LoneTurn turn = turn_of(i);
      if (!stages_.filters[i]->save(state, turn)) return *this;
    }
    stages_.sink->commit_with(encode_mark(mark_), false);
    return *this;
  }

  void finish() {
    for (size_t i = 0; i < stages_.filters.size(); ++i) {
      const std::unique_ptr<Source> held = stages_.filters[i]->finish();
      LoneTurn turn = turn_of(i);
      while (const Source::Task task = held ? held->next() : nullptr) {
        Batch batch;
        task(batch, turn);
        turn.emit(batch);
      }
    }
    mark_.last = true;
    stages_.sink->commit_with(encode_mark(mark_), true);
  }

 private:
  LoneTurn turn_of(size_t position) {
    return LoneTurn([this, position](Batch& batch) { pass(position + 1, batch); });
  }

  void pass(size_t position, Batch& batch) {
    LoneTurn turn = turn_of(position);
    if (position == stages_.filters.size()) return stages_.sink->write(batch, turn);
    if (!batch.is_vacant()) stages_.filters[position]->process(batch, turn);
    turn.emit(batch);
  }

  Stages stages_;
  Recovery recovery_;
  Mark mark_;
};

class Resume : public testing::Test {
 protected:
  std::string path(std::string_view name) const { return folder_.path(name); }
  std::string content(std::string_view name) const { return folder_.content(name); }

  std::set<std::string> listing() const {
    std::set<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(folder_.path()))
      names.insert(entry.path().lexically_relative(folder_.path()));
    return names;
  }

  Stages file(std::string_view name, SinkOptions options = {}) const {
    options.path = path(name);
    return open_sink(options);
  }

  Stages table(LoadOptions options = {}) const {
    options.table = "t";
    return make_sql_sink(open_sqlite_database(path("d.db")), options);
  }

  std::unique_ptr<Source> query(const std::string& sql, std::optional<std::string> key = {}) const {
    return make_sql_source(open_sqlite_cursor(path("d.db")), {sql, {}, std::move(key)});
  }

  void execute(const std::string& sql) const { sqlite::Connection(path("d.db"), true).execute(sql); }

  const Table first_ = {{"a", "1"}, {"b", "2"}};
  const Table second_ = {{"c", "3"}, {"a", "4"}};

 private:
  ScratchFolder folder_;
};

TEST_F(Resume, EveryFormatComesOutAsFromAnUnbrokenRun) {
  for (const std::string format :
       {"csv", "json", "jsonl", "xml", "md", "fixed", "rec", "csv.gz", "json.zst"}) {
    SinkOptions options;
    options.format = format;
    if (format == "fixed") options.encoder.widths = "c1:3,c0:2";
    if (format != "rec") options.header = "start", options.footer = "{count} records";
    Attempt(file("whole", options)).write(first_).write(second_).finish();

    Attempt(file("broken", options)).commit().write(second_);
    Attempt(file("broken", options)).write(first_).commit().write({{"lost", "9"}});
    EXPECT_NE(content("broken"), content("whole"));
    Attempt again(file("broken", options));
    EXPECT_EQ(again.mark().read, 2U);
    again.write(second_).finish();
    EXPECT_EQ(content("broken"), content("whole")) << format;
    PartialFile::forget(again.receipt());
    PartialFile::forget(Attempt(file("whole", options)).receipt());
  }
  EXPECT_EQ(listing(), (std::set<std::string>{"broken", "whole"}));
}

TEST_F(Resume, APublishedFileIsNotWrittenAgain) {
  Attempt(file("o.csv")).write(first_).finish();
  EXPECT_TRUE(Attempt(file("o.csv")).mark().last);
  EXPECT_EQ(content("o.csv"), "c0,c1\na,1\nb,2\n");
}

TEST_F(Resume, AnotherVisitOrFormatStartsAfresh) {
  Attempt(file("o.csv")).write(first_).commit();
  EXPECT_EQ(Attempt(file("o.csv", {.header = "new"})).write(first_).commit().mark().read, 2U);
  Attempt other(file("o.csv", {.header = "new"}), "other");
  other.write(second_).commit();
  PartialFile::forget({Receipt::Kind::file, other.receipt().place, "visit"});
  other.finish();
  EXPECT_EQ(content("o.csv"), "new\nc0,c1\nc,3\na,4\n");
}

TEST_F(Resume, TwoVisitsCannotShareAFile) {
  const Attempt holder(file("o.csv"));
  EXPECT_THROW(Attempt(file("o.csv"), "other"), Error);
}

TEST_F(Resume, AFailureBeforeTheFirstMarkLeavesNothing) {
  Attempt(file("o.csv")).write(first_);
  EXPECT_TRUE(listing().empty());
}

TEST_F(Resume, ALinkAndTheModeAreKept) {
  std::ofstream(path("real")) << "old";
  fs::permissions(path("real"), fs::perms(0640));
  fs::create_symlink("real", path("o.csv"));
  Attempt(file("o.csv")).write(first_).commit();
  EXPECT_EQ(content("real"), "old");
  Attempt(file("o.csv")).finish();
  EXPECT_EQ(content("real"), "c0,c1\na,1\nb,2\n");
  EXPECT_EQ(fs::status(path("real")).permissions(), fs::perms(0640));
}

TEST_F(Resume, ADeviceKeepsNoMarks) { EXPECT_FALSE(open_sink({.path = "/dev/null"}).sink->recover("visit")); }

TEST_F(Resume, FilesByKeyGoOnFromTheirJournal) {
  const SinkOptions options = {.by = {Field("c0")}, .footer = "{count}"};
  Attempt(file("{c0}/x.csv", options)).write(first_).commit().write({{"lost", "9"}});
  Attempt again(file("{c0}/x.csv", options));
  again.write(second_).finish();
  PartialFile::forget(again.receipt());
  EXPECT_EQ(listing(), (std::set<std::string>{"a", "a/x.csv", "b", "b/x.csv", "c", "c/x.csv"}));
  EXPECT_EQ(content("a/x.csv"), "c0,c1\na,1\na,4\n2\n");
}

TEST_F(Resume, FilesByKeyRememberTheDaysBeforeTheMarkAndNoOthers) {
  const SinkOptions options = {.by = {Field("c0")}};
  const auto day = [](const std::string& text) {
    const ScratchFile csv("c0\n" + text + "\n");
    return batches_of(make_csv_source({.paths = {csv.path()}})).at(0);
  };
  Attempt(file("a{c0}.csv", options)).write_batch(day("03/04/2024")).commit();
  EXPECT_THROW(Attempt(file("a{c0}.csv", options)).write_batch(day("2024-04-03")), Error);

  Attempt(file("b{c0}.csv", options)).write_batch(day("none")).run_ahead(day("03/04/2024")).commit();
  EXPECT_NO_THROW(Attempt(file("b{c0}.csv", options)).write_batch(day("2024-04-03")));
}

TEST_F(Resume, ATableCommitsOnlyAtMarks) {
  Attempt(table({.chunk = 1})).write(first_).commit().write(second_);
  EXPECT_EQ(read_all(query("t")), first_);
  Attempt again(table());
  again.write({{"c", "3"}}).finish();
  MarkRow::forget(*open_sqlite_database(again.receipt().place), again.receipt().key);
  EXPECT_EQ(read_all(query("SELECT group_concat(c1) FROM t")), (Table{{"1,2,3"}}));
  EXPECT_EQ(read_all(query("SELECT name FROM sqlite_schema")), (Table{{"t"}}));
  EXPECT_THROW(Attempt(table(), "other"), Error);
}

TEST_F(Resume, AnOlderRunCannotCommit) {
  {
    Attempt older(table());
    older.write(first_).commit();
    const Attempt newer(table());
    EXPECT_THROW(older.write(second_).commit(), Error);
  }
  EXPECT_EQ(read_all(query("t")), first_);
}

TEST_F(Resume, ReplacingIsOneTransaction) {
  Attempt(table()).write(first_).finish();
  Attempt(table({.mode = LoadOptions::Mode::replace}), "other").write(second_).commit();
  EXPECT_EQ(read_all(query("t")), first_);
}

TEST_F(Resume, ADroppedTableIsNoticed) {
  Attempt(table()).write(first_).commit();
  execute("DROP TABLE t");
  EXPECT_THROW(Attempt{table()}, Error);
}

TEST_F(Resume, AQueryGoesOnAfterAnyKey) {
  execute("CREATE TABLE t (k)");
  execute(R"(INSERT INTO t VALUES (-9e999), (0.1 + 0.2), (7), (9007199254740993), (1e300), (''), ('10'),)"
          R"( ('\x01'), (x'00'), (x'ff'))");
  const Table all = read_all(query("t", "k"));
  const std::unique_ptr<Source> source = query("t", "k");
  Batch batch;
  LoneTurn turn;
  source->next()(batch, turn);
  ASSERT_EQ(batch.rows.size(), 10U);
  for (const uint32_t row : batch.rows) {
    std::unique_ptr<Source> again = query("t", "k");
    again->resume_after(source->key_of(batch, row));
    EXPECT_EQ(read_all(std::move(again)), Table(all.begin() + row + 1, all.end())) << all[row][0];
  }

  execute("INSERT INTO t VALUES (7)");
  std::unique_ptr<Source> again = query("t", "k");
  again->resume_after(source->key_of(batch, 2));
  EXPECT_THROW(read_all(std::move(again)), Error);
  EXPECT_EQ(query("t")->resumes(), Source::Resume::never);
}

}  // namespace
}  // namespace filter
