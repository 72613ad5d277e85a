// What later stages tell earlier ones saves work, and changes nothing else.

#include "libfilter/record/demand.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <deque>
#include <future>

#include "libfilter/driver/run.hpp"
#include "libfilter/formats/csv/csv_source.hpp"
#include "libfilter/formats/json/json_source.hpp"
#include "libfilter/formats/rec/pipe_sink.hpp"
#include "libfilter/formats/rec/rec_source.hpp"
#include "libfilter/stages/cut.hpp"
#include "libfilter/stages/group.hpp"
#include "libfilter/stages/head.hpp"
#include "libfilter/stages/map.hpp"
#include "libfilter/stages/sort.hpp"
#include "libfilter/stages/where.hpp"
#include "tests/unit/property.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

constexpr Budget ample = {size_t{1} << 28, 1};

// Counts the cells that pass. If it is opaque, no demand gets past it.
class Onlooker final : public Filter {
 public:
  Onlooker(size_t& cells, bool is_opaque) : cells_(cells), is_opaque_(is_opaque) {}

  void process(Batch& batch, Turn& turn) override {
    turn.wait();
    cells_ += batch.rows.size() * batch.columns.size();
  }
  Demand demand(Demand later) override { return is_opaque_ ? Demand() : later; }

 private:
  size_t& cells_;
  bool is_opaque_;
};

Stages stage_for(const Row& words) {
  const Row rest(words.begin() + 1, words.end());
  if (words[0] == "cut") return make_cut(rest);
  if (words[0] == "drop") return make_cut(rest, CutMode::exclude);
  if (words[0] == "sort") return make_sort(rest, ample);
  if (words[0] == "where") return make_where(rest[0]);
  if (words[0] == "map") return make_map(rest, {}, ample);
  if (words[0] == "map-by") return make_map({rest[1]}, parse_fields(rest[0]), ample);
  if (words[0] == "group") return make_group(parse_fields(rest[0]), {rest[1]}, ample);
  return make_head(std::stoul(rest[0]), rest.size() > 1 ? parse_fields(rest[1]) : std::vector<Field>());
}

struct Outcome {
  Row records;  // or the error
  size_t cells = 0;
};

// Each file is a batch.
Outcome run_on(const Row& files, const Table& pipeline, bool is_opaque) {
  std::deque<ScratchFile> scratch;
  TextOptions text;
  for (const std::string& content : files) text.paths.push_back(scratch.emplace_back(content).path());
  Outcome outcome;
  Stages stages = files[0].starts_with('{') ? make_json_source(text) : make_csv_source(text);
  for (const Row& words : pipeline) {
    stages.append(std::make_unique<Onlooker>(outcome.cells, is_opaque));
    stages.append(stage_for(words));
  }
  try {
    Arena arena;
    for (const Batch& batch : batches_of(std::move(stages), 1)) {
      for (const uint32_t row : batch.rows)
        outcome.records.emplace_back(batch.record_as_object(row, arena).chars());
    }
  } catch (const Error& error) {
    outcome.records = {error.what()};
  }
  return outcome;
}

std::string any_json_file() {
  std::string text;
  for (size_t records = 1 + any_below(4); records > 0; --records) {
    text += R"({"id":)" + std::to_string(any_below(9));
    for (size_t members = any_below(6); members > 0; --members) {
      text += ",\"" +
              any_of<std::string>({"a", "a", "A", "\\u0061", "Ab", "AB", "b", "k", "\u212A", "a_2", "o",
                                   "o.p", "a long key"}) +
              "\":" + any_of<std::string>({"1", "2", "3", "null", R"({"p": {"q": 4}})"});
    }
    text += "}\n";
  }
  return text;
}

std::string any_csv_file() {
  std::string text = "id,A,b,k,a long key\n";
  for (size_t cells = 5 * any_below(9); cells > 0; --cells)
    text += any_of<std::string>({"1", "2", "3", "3.0", ""}) + (cells % 5 == 1 ? "\n" : ",");
  return text;
}

TEST(Demand, ChangesNoRecordAndNoMessage) {
  const Table passing = {{"where", "id > 2"},
                         {"where", "b != null"},
                         {"map", "b = a"},
                         {"map", "x = o.p.q"},
                         {"map", "x = lag(k)"},
                         {"map", "x = rank(id)"},
                         {"map-by", "k", "x = sum(id)"},
                         {"head", "3"},
                         {"head", "1", "b"},
                         {"sort", "id:desc"},
                         {"sort", "b", "a"},
                         {"drop", "b"}};
  const Table last = {{"cut", "id", "a"}, {"cut", "k"},  {"cut", "ab"},         {"cut", "x", "new=b"},
                      {"cut", "a_2"},     {"cut", "a*"}, {"cut", "a long kez"}, {"group", "a", "n = count()"},
                      {"head", "0"},      {"head", "2"}};
  check_property(3000, [&] {
    Row files(1 + any_below(4));
    std::ranges::generate(files, any_below(2) == 0 ? any_json_file : any_csv_file);
    Table pipeline(any_below(4));
    std::ranges::generate(pipeline, [&] { return any_of(passing); });
    pipeline.push_back(any_of(last));
    require_equal(run_on(files, pipeline, false).records, run_on(files, pipeline, true).records,
                  testing::PrintToString(std::pair(files, pipeline)));
  });
}

TEST(Demand, ASourceLeavesOutWhatNobodyReads) {
  const Row json(3, R"({"a":1,"b":2,"c":3,"d":4})");
  EXPECT_EQ(run_on(json, {{"cut", "c"}}, false).cells, 3);
  EXPECT_EQ(run_on(json, {{"cut", "c"}}, true).cells, 12);
  EXPECT_EQ(run_on({"a,b,c\n1,2,3\n"}, {{"group", "a", "s = sum(c)"}}, false).cells, 2);
}

TEST(Demand, ASortKeepsOnlyWhatMayComeFirst) {
  Row files(20, "n\n");
  for (size_t n = 0; n < 2000; ++n) files[n / 100] += std::to_string(n % 1000) + "\n";
  const Outcome outcome = run_on(files, {{"sort", "n"}, {"head", "3"}}, false);
  EXPECT_EQ(outcome.records, (Row{R"({"n":0})", R"({"n":0})", R"({"n":1})"}));
  EXPECT_LE(outcome.cells, 2000 + 9);
}

// Ends as soon as it hears of a demand for fields.
class Hearer final : public Source {
 public:
  explicit Hearer(Demand& heard) : heard_(heard) {}

  void heed(const Demand& demand) override {
    if (demand.fields) news_.set_value(demand);
  }
  Task next() override {
    std::future<Demand> news = news_.get_future();
    if (news.wait_for(std::chrono::minutes(1)) == std::future_status::ready) heard_ = news.get();
    return {};
  }

 private:
  Demand& heard_;
  std::promise<Demand> news_;
};

TEST(Demand, GoesBackAlongAPipe) {
  std::array<int, 2> ends = {};
  ASSERT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
  Stages reader = make_rec_source(Descriptor(ends[0]), "the pipe");
  reader.append(make_cut({"Total", "id"}));
  reader.append(make_head(7));
  auto reading = std::async(std::launch::async, [&] { return read_all(std::move(reader)); });

  Demand heard;
  {
    Stages writer = std::make_unique<Hearer>(heard);
    writer.append(make_map({"total = price"}, {}, ample));
    writer.append(make_pipe_sink(Descriptor(ends[1]), 1));
    run(writer);
  }
  EXPECT_EQ(reading.get(), Table());
  EXPECT_EQ(heard.fields, (Demand::Fields{{"id", true}, {"price", true}, {"total", false}}));
  EXPECT_EQ(heard.records, 7);
}

}  // namespace
}  // namespace filter
