#include "libfilter/formats/field_gatherer.hpp"

#include <atomic>
#include <unordered_set>

#include "libfilter/base/limits.hpp"
#include "libfilter/formats/rec/spool.hpp"

namespace filter {
namespace {

class FieldGatherer final : public Filter {
 public:
  FieldGatherer(std::function<bool(const Batch&)> must_hold, std::function<void(const Batch&)> inspect)
      : must_hold_(std::move(must_hold)), inspect_(std::move(inspect)) {}

  void process(Batch& batch, Turn& turn) override {
    if (mode_ == Mode::undecided) {
      turn.in_order([&] {
        if (mode_ == Mode::undecided) mode_ = must_hold_(batch) ? Mode::holding : Mode::passing;
      });
    }
    if (mode_ == Mode::passing) return;
    spool_.append(batch, turn);
    for (const uint32_t position : batch.used_columns()) {
      if (seen_.insert(batch.columns[position].name).second) fields_.push_back(batch.columns[position].name);
    }
    if (fields_.size() > limits::fields)
      fail(ErrorClass::system, "the records have over {} fields between them, which is the limit for columns",
           limits::fields);
    inspect_(batch);
    batch.vacate();
  }

  std::unique_ptr<Source> finish() override {
    return spool_.replay([this](Batch& batch) {
      batch.conform(fields_);
      batch.fields_known = true;
    });
  }

  bool save(State& state, Turn& /*turn*/) override {
    const Mode mode = mode_;
    if (mode == Mode::passing) state.put(passing_state, "");
    return mode != Mode::holding;
  }

  void restore(const State& state) override {
    if (state.find(passing_state)) mode_ = Mode::passing;
  }

 private:
  static constexpr std::string_view passing_state = "fixed fields";

  enum class Mode : uint8_t { undecided, passing, holding };

  std::function<bool(const Batch&)> must_hold_;
  std::function<void(const Batch&)> inspect_;
  std::atomic<Mode> mode_ = Mode::undecided;
  Spool spool_;
  std::vector<std::string> fields_;
  std::unordered_set<std::string> seen_;
};

}  // namespace

std::unique_ptr<Filter> make_field_gatherer(std::function<bool(const Batch&)> must_hold,
                                            std::function<void(const Batch&)> inspect) {
  return std::make_unique<FieldGatherer>(std::move(must_hold), std::move(inspect));
}

}  // namespace filter
