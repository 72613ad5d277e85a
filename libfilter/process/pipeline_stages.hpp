#pragma once

// A spawned pipeline as a stage. Its syntax and its programs are checked at once, and it starts when it is
// first used. If the stage is destroyed before its end, the pipeline is ended and commits nothing.

#include <memory>
#include <string>

#include "libfilter/driver/stage.hpp"
#include "libfilter/process/control_hub.hpp"

namespace filter {

// The records that a pipeline writes. They end only once every process has exited well. Its standard input is
// empty.
std::unique_ptr<Source> spawn_source(const std::string& pipeline);

// write() throws once the pipeline has failed, and drops the batch if it wants no more; it never calls
// Turn::satisfied(). commit() waits for every process.
class PipelineSink : public Sink {
 public:
  // In a job, before anything else: as the methods of Pipeline. Marks are then written with the batches.
  virtual std::vector<LineEnd> prepare(Oversight oversight) = 0;
  virtual void begin(const std::vector<LineEnd>& ends) = 0;

  // Ends its input as whole without waiting, so that several can finish side by side. commit() follows.
  virtual void end_input() = 0;

  // Whether it has exited well, perhaps before its input ended. Any thread may ask.
  virtual bool is_done() const = 0;
};

// Writes the record stream into a pipeline. What that prints goes to our standard error, as text.
std::unique_ptr<PipelineSink> spawn_sink(const std::string& pipeline);

}  // namespace filter
