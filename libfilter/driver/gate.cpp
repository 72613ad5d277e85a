#include "libfilter/driver/gate.hpp"

#include <atomic>

namespace filter {
namespace {

class Doorway final : public Filter {
 public:
  Doorway(std::function<void(const Mark&)> note, bool insists) : note_(std::move(note)), insists_(insists) {}

  bool handles_baggage() const override { return true; }
  bool insists() const override { return insists_; }

  void process(Batch& batch, Turn& turn) override {
    std::shared_ptr<Mark>& mark = batch.baggage.mark;
    if (!mark) return;
    turn.wait();
    note_(*mark);
    if (mark->last) mark = nullptr;
  }

 private:
  std::function<void(const Mark&)> note_;
  bool insists_;
};

class Gate final : public Filter {
 public:
  Gate(uint64_t start, bool before_sink) : start_(start), before_sink_(before_sink) {}

  bool handles_baggage() const override { return true; }

  void process(Batch& batch, Turn& turn) override {
    // Only a call that has its turn opens it, so any batch that finds it open comes later.
    if (open_) return;
    turn.wait();
    if (open_) return;
    const std::shared_ptr<Mark> mark = batch.baggage.mark;
    if (mark && mark->read > start_) fail_missed();
    open_ = mark && mark->read == start_;
    if (!open_ || before_sink_) batch = {};
  }

  std::unique_ptr<Source> finish() override {
    if (!open_) fail_missed();
    return nullptr;
  }

 private:
  [[noreturn]] static void fail_missed() {
    fail(ErrorClass::system,
         "the step has changed since its last commit: a stage now holds records back, or ends sooner; change "
         "it back, or start afresh with fjob abandon");
  }

  uint64_t start_;
  bool before_sink_;
  std::atomic<bool> open_ = false;
};

}  // namespace

std::unique_ptr<Filter> make_doorway(std::function<void(const Mark&)> note, bool insists) {
  return std::make_unique<Doorway>(std::move(note), insists);
}

std::unique_ptr<Filter> make_gate(uint64_t start, bool before_sink) {
  return std::make_unique<Gate>(start, before_sink);
}

}  // namespace filter
