// The input is an expression, which fmap, ffilter and fgroup each get to run on a few awkward records.

#include <cstdlib>

#include "libfilter/formats/csv/csv_source.hpp"
#include "libfilter/formats/json/json_source.hpp"
#include "libfilter/stages/group.hpp"
#include "libfilter/stages/map.hpp"
#include "libfilter/stages/where.hpp"
#include "tests/fuzz/harness.hpp"

namespace filter {
namespace {

constexpr std::string_view csv = R"(k,n,s,t,j
a,0.10,"é, ""x""",2024-02-29,"[1,2]"
b,-9223372036854775808,,9999-12-31T23:59:59.999999999-12:00,x
a,99999999999999999999999999999999999999,"1,234",0001-01-01,
)";

constexpr std::string_view json =
    R"({"k":"a","n":1e308,"s":" ß\u0000","t":"01/02/2024","j":{"a":[1,{"b":null}]}}
{"n":9223372036854775807,"k":true,"j":[[],"x",-0.0]}
)";

std::vector<Batch> read_records() {
  std::vector<Batch> batches;
  const auto keep = [&](Batch& batch) { batches.push_back(batch); };
  drain(make_csv_source({.paths = {file_with(csv)}}), keep);
  drain(make_json_source({.paths = {file_with(json)}}), keep);
  require(batches.size() == 2 && batches[0].rows.size() == 3 && batches[1].rows.size() == 2,
          "the records to compute with can be read");
  // What $name and now() give must not depend on who runs this, or when.
  clearenv();
  setenv("v", "12", 1);
  setenv("SLUICE_NOW", "1700000000000000", 1);
  return batches;
}

class Records final : public Source {
 public:
  explicit Records(std::span<const Batch> batches) : batches_(batches) {}

  Task next() override {
    if (next_ == batches_.size()) return {};
    return [&mine = batches_[next_++]](Batch& batch, Turn& /*turn*/) { batch = mine; };
  }

 private:
  std::span<const Batch> batches_;
  size_t next_ = 0;
};

}  // namespace

void fuzz(std::string_view input) {
  static const std::vector<Batch> batches = read_records();
  const std::string assignment = "r = " + std::string(input);
  const Budget budget = {.memory = 64 << 20, .threads = 1};
  const auto run_filters = [&](const std::function<Stages()>& make) {
    Stages stages = std::make_unique<Records>(batches);
    if (succeeds([&] { stages.append(make()); })) drain(stages, check_records);
  };
  run_filters([&] { return make_map({assignment}, {}, budget); });
  run_filters([&] { return make_where(input); });
  run_filters([&] { return make_group({Field("k")}, {assignment}, budget); });
}

}  // namespace filter
