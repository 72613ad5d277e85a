#include <unistd.h>

#include <mutex>

#include "libfilter/driver/run.hpp"
#include "libfilter/formats/rec/pipe_sink.hpp"
#include "libfilter/process/pipeline.hpp"
#include "libfilter/process/pipeline_stages.hpp"

namespace filter {
namespace {

// Keeps to itself that a stage is satisfied.
class DiscreetTurn final : public Turn {
 public:
  DiscreetTurn(Turn& turn, std::atomic<bool>& satisfied) : turn_(turn), satisfied_(satisfied) {}

  void wait() override { turn_.wait(); }
  void in_order(const std::function<void()>& section) override { turn_.in_order(section); }
  void emit(Batch& batch) override { turn_.emit(batch); }
  void satisfied() override { satisfied_ = true; }
  void note(std::string_view text) override { turn_.note(text); }

 private:
  Turn& turn_;
  std::atomic<bool>& satisfied_;
};

class SpawnedSink final : public PipelineSink {
 public:
  explicit SpawnedSink(const std::string& text) : pipeline_(parse_pipeline(text)) {
    if (pipeline_.syntax().input) fail_usage("this pipeline is given the records, so leave out < FILE");
  }

  ~SpawnedSink() override { abort(Error(ErrorClass::upstream, "the run was given up")); }

  std::vector<LineEnd> prepare(Oversight oversight) override {
    pipeline_.oversee(std::move(oversight));
    spawn();
    std::vector<LineEnd> ends = pipeline_.await_readiness();
    takes_marks_ = pipeline_.takes_marks();
    return ends;
  }

  void begin(const std::vector<LineEnd>& ends) override {
    pipeline_.begin(ends);
    // It has the chunks before a fault to commit, however long that takes.
    if (takes_marks_) patience_ = std::chrono::hours(24);
  }

  void write(Batch& batch, Turn& turn) override {
    if (batch.baggage.mark && !takes_marks_) return;
    spawn();
    DiscreetTurn discreet(turn, satisfied_);
    if (!satisfied_) stream_->write(batch, discreet);
    if (pipeline_.has_failed()) pipeline_.wait();
  }

  void end_input() override {
    spawn();
    if (const std::unique_ptr<Sink> stream = std::move(stream_)) stream->commit();
  }

  void commit() override {
    end_input();
    pipeline_.wait();
  }

  // Tools end by themselves at the error frame, without a word, and leave no archive looking whole.
  void abort(const Error& why) override {
    if (stream_) stream_->abort(why);
    stream_.reset();
    pipeline_.stop(patience_);
  }

  bool is_done() const override { return pipeline_.has_succeeded(); }

 private:
  void spawn() {
    const std::lock_guard lock(start_mutex_);
    if (started_) return;
    Pipe pipe;
    stream_ = make_pipe_sink(std::move(pipe.writer), default_threads());
    pipeline_.start({std::move(pipe.reader), Descriptor::duplicate(STDERR_FILENO, "standard error"), true});
    started_ = true;
  }

  Pipeline pipeline_;
  std::mutex start_mutex_;
  bool started_ = false;
  bool takes_marks_ = false;
  std::chrono::milliseconds patience_ = std::chrono::seconds(1);
  std::unique_ptr<Sink> stream_;
  std::atomic<bool> satisfied_ = false;
};

}  // namespace

std::unique_ptr<PipelineSink> spawn_sink(const std::string& pipeline) {
  return std::make_unique<SpawnedSink>(pipeline);
}

}  // namespace filter
