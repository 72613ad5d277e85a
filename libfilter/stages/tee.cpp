#include "libfilter/stages/tee.hpp"

#include <algorithm>

#include "libfilter/driver/last_mark.hpp"
#include "libfilter/process/pipeline_stages.hpp"

namespace filter {
namespace {

class Tee final : public Filter, public Fork {
 public:
  explicit Tee(const std::vector<std::string>& pipelines) {
    for (const std::string& pipeline : pipelines) branches_.push_back(spawn_sink(pipeline));
  }

  std::vector<LineEnd> prepare(const Terms& terms, const std::string& route,
                               Supervisor& supervisor) override {
    std::vector<LineEnd> ends;
    const Terms quiet = {.visit = terms.visit, .chunk = terms.chunk, .skippable = terms.skippable};
    for (size_t i = 0; i < branches_.size(); ++i) {
      std::ranges::move(branches_[i]->prepare({quiet, fmt::format("{}#{}", route, i + 1), &supervisor}),
                        std::back_inserter(ends));
    }
    return ends;
  }

  void begin(const std::vector<LineEnd>& ends, std::function<Mark()> last_mark) override {
    for (const auto& branch : branches_) branch->begin(ends);
    last_mark_ = std::move(last_mark);
  }

  bool handles_baggage() const override { return true; }

  // Only marks go into the branches, so that a bad record is counted once.
  void process(Batch& batch, Turn& turn) override {
    Baggage baggage = std::exchange(batch.baggage, {});
    if (last_mark_) batch.baggage.mark = baggage.mark;
    for (const auto& branch : branches_) branch->write(batch, turn);
    batch.baggage = std::move(baggage);
  }

  std::unique_ptr<Source> finish() override {
    for (const auto& branch : branches_) {
      if (last_mark_) write_last_mark(*branch, last_mark_());
      branch->end_input();
    }
    for (const auto& branch : branches_) branch->commit();
    return nullptr;
  }

  bool insists() const override { return !std::ranges::all_of(branches_, &PipelineSink::is_done); }

 private:
  std::vector<std::unique_ptr<PipelineSink>> branches_;
  std::function<Mark()> last_mark_;  // in a job
};

}  // namespace

std::unique_ptr<Filter> make_tee(const std::vector<std::string>& pipelines) {
  return std::make_unique<Tee>(pipelines);
}

}  // namespace filter
