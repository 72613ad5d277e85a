#pragma once

// All that the flow of a job asks of the world, besides the repository. Any thread may call any method.

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/jobs/job.hpp"
#include "tools/jobs/repository.hpp"

namespace filter {

struct Surroundings {
  std::string folder;
  Values variables;  // on top of the environment
};

// One attempt at one command.
struct Task {
  Step::Kind kind = Step::Kind::sh;  // run, sh or decide
  std::string text;
  Surroundings surroundings;
  std::string launcher;
  size_t share = 1;  // it is one of so many that run at once
  bool heeds_stop = true;

  // run
  Placement placement;
  uint64_t threads = 0;
  Visit visit;
};

struct TaskResult {
  PipelineOutcome outcome;
  std::string decided;
  Values passed;
};

class Runner {
 public:
  virtual ~Runner() = default;

  // `report` is called on this thread. No record is read until its first call returns; if it throws, the task
  // fails.
  virtual TaskResult perform(const Task& task, const std::function<void(const Standing&)>& report) = 0;

  virtual bool is_stopping() = 0;
  // Returns early on a stop.
  virtual void pause(std::chrono::milliseconds time) = 0;

  virtual std::string random_id() = 0;
  virtual int64_t microseconds_now() = 0;
  virtual size_t cores() = 0;

  // For partitions by file. Each throws an Error.
  virtual std::vector<std::string> list_files(const Partitioning& partitioning,
                                              const Surroundings& where) = 0;
  // Bytes that differ once the file is changed or replaced; none if it is not there.
  virtual std::string stamp(const std::string& file, const Surroundings& where) = 0;
  // Moves it to the folder `done`, unless it no longer has that stamp.
  virtual void put_away(const std::string& file, const std::string& stamp, const std::string& done,
                        const Surroundings& where) = 0;
};

// Whoever is told how a run goes. Any thread may call any method.
class Audience {
 public:
  virtual ~Audience() = default;

  virtual void began(const std::string& step, bool resumed) = 0;
  virtual void counted(const std::string& step, const Counts& counts) = 0;
  // `step` is empty for the job itself.
  virtual void tell(const std::string& step, const std::string& message) = 0;
  virtual void ended(const std::string& step, const StepEnd& end) = 0;
};

}  // namespace filter
