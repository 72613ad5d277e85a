#include <deque>

#include "libfilter/formats/csv/csv_source.hpp"
#include "libfilter/formats/json/json_source.hpp"
#include "libfilter/formats/lines/line_source.hpp"
#include "tests/unit/property.hpp"
#include "tests/unit/records.hpp"

namespace filter {
namespace {

using MakeSource = std::function<std::unique_ptr<Source>(TextOptions)>;

void add_with_places(const Batch& batch, Row& records) {
  Arena arena;
  for (const uint32_t row : batch.rows) {
    const Place place = batch.origin.place(row);
    records.push_back(
        fmt::format("{}:{} {}", place.file, place.line, batch.record_as_object(row, arena).chars()));
  }
}

void check_shares(const MakeSource& make, const std::function<std::string()>& any_file) {
  check_property(150, [&] {
    std::deque<ScratchFile> files;
    TextOptions options;
    std::string all;
    for (size_t count = 1 + any_below(3); count > 0; --count) {
      options.paths.push_back(files.emplace_back(any_file()).path());
      all += testing::PrintToString(files.back().content());
    }
    const auto read_in = [&](uint32_t count) {
      Row records;
      for (options.part = {1, count}; options.part.number <= count; ++options.part.number) {
        for (const Batch& batch : batches_of(make(options))) add_with_places(batch, records);
      }
      return records;
    };
    const auto count = static_cast<uint32_t>(2 + any_below(12));
    require_equal(read_in(count), read_in(1), fmt::format("{} shares of {}", count, all));
  });
}

TEST(Part, SharesOfCsvAreTheWhole) {
  const auto any_cell = [] {
    return any_below(3) == 0 ? "x" + any_text({"a", "\"", "7"}, 3)
                             : '"' + any_text({"a", ",", "\"\"", "\n", "\r\n", "\n1,2\n", "é"}, 5) + '"';
  };
  check_shares(
      [](TextOptions text) {
        return make_csv_source(std::move(text), {.delimiter = ',', .find_titles = false});
      },
      [&] {
        std::string text = "a,b\n";
        for (size_t rows = any_below(12); rows > 0; --rows)
          text += any_cell() + "," + any_cell() + any_of<std::string>({"\n", "\r\n", "\r", "\n\n"});
        return text;
      });
}

TEST(Part, SharesOfJsonAreTheWhole) {
  const std::vector<std::string> records = {R"({"a":1})", R"({"a":"}\n{\"","b":[{},{}]})",
                                            "{\n\"c\":\r\n[\n{}\n]\n}", "{}"};
  check_shares([](TextOptions text) { return make_json_source(std::move(text)); },
               [&] {
                 const bool array = any_below(3) == 0;
                 std::string text = any_of(records);
                 for (size_t more = any_below(10); more > 0; --more)
                   text +=
                       (array ? "," : "") + any_of<std::string>({"\n", "\r\n", " ", ""}) + any_of(records);
                 return array ? "[" + text + "]" : text;
               });
}

TEST(Part, SharesOfLinesAreTheWhole) {
  check_shares(
      [](TextOptions text) {
        text.skip_lines = text.skip_last = 1;
        return make_line_source(std::move(text), {});
      },
      [] { return any_text({"a", "語", "\n", "\n", "\r", "\r\n"}, 40); });
}

}  // namespace
}  // namespace filter
