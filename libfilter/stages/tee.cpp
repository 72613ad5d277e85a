#include "libfilter/stages/tee.hpp"

#include <algorithm>

#include "libfilter/process/pipeline_stages.hpp"

namespace filter {
namespace {

class Tee final : public Filter {
 public:
  explicit Tee(const std::vector<std::string>& pipelines) {
    for (const std::string& pipeline : pipelines) branches_.push_back(spawn_sink(pipeline));
  }

  void process(Batch& batch, Turn& turn) override {
    for (const auto& branch : branches_) branch->write(batch, turn);
  }

  std::unique_ptr<Source> finish() override {
    for (const auto& branch : branches_) branch->end_input();
    for (const auto& branch : branches_) branch->commit();
    return nullptr;
  }

  bool insists() const override { return !std::ranges::all_of(branches_, &PipelineSink::is_done); }

 private:
  std::vector<std::unique_ptr<PipelineSink>> branches_;
};

}  // namespace

std::unique_ptr<Filter> make_tee(const std::vector<std::string>& pipelines) {
  return std::make_unique<Tee>(pipelines);
}

}  // namespace filter
