#include <fcntl.h>

#include "libfilter/formats/rec/rec_source.hpp"
#include "libfilter/process/pipeline.hpp"
#include "libfilter/process/pipeline_stages.hpp"

namespace filter {
namespace {

class SpawnedSource final : public Source {
 public:
  SpawnedSource(const std::string& text, Pipe pipe)
      : output_(std::move(pipe.writer)),
        records_(make_rec_source(std::move(pipe.reader), "the pipeline's output")),
        pipeline_(parse_pipeline(text)) {
    if (pipeline_.syntax().output)
      fail_usage("the records of this pipeline are read here, so leave out > FILE");
  }

  Task next() override {
    if (output_) spawn();
    try {
      if (Task task = records_->next()) return task;
    } catch (const Cancelled&) {
      if (!pipeline_.has_failed()) throw;
    } catch (const Error& error) {
      // A tool sends its error frame before it prints the message, and must live to do that.
      if (error.kind == ErrorClass::upstream) pipeline_.stop(std::chrono::seconds(2));
      // A stream that is cut short is only the symptom.
      if (error.kind == ErrorClass::upstream || !pipeline_.has_failed()) throw;
    }
    pipeline_.wait(interrupted_);
    return {};
  }

  void interrupt() override {
    interrupted_.raise();
    records_->interrupt();
  }

 private:
  void spawn() {
    Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    if (!nothing) fail_errno("cannot read", "/dev/null");
    // What a failed stage has left running may hold the pipe open.
    pipeline_.start({std::move(nothing), std::move(output_)}, [this] { records_->interrupt(); });
  }

  Descriptor output_;  // until it starts
  Alarm interrupted_;
  std::unique_ptr<Source> records_;
  Pipeline pipeline_;
};

}  // namespace

std::unique_ptr<Source> spawn_source(const std::string& pipeline) {
  return std::make_unique<SpawnedSource>(pipeline, Pipe());
}

}  // namespace filter
