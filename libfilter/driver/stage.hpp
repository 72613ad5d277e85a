#pragma once

// A stage is a passive object: it is called with batches, and knows nothing of pipes, threads or jobs.
// The driver (run.hpp) carries each batch through all the stages of a process on one thread, and many
// batches at once.

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "libfilter/record/batch.hpp"

namespace filter {

// A stage's handle on the driver during one call. Calls for different batches overlap until they ask for
// order.
class Turn {
 public:
  // Blocks until this stage has finished with all earlier batches. The rest of the call runs alone.
  virtual void wait() = 0;

  // Runs `section` after those of all earlier batches, and then lets the call go on in parallel. Once per
  // call at most, and before wait().
  virtual void in_order(const std::function<void()>& section) = 0;

  // Passes a batch on now, ahead of the one that the call leaves behind.
  virtual void emit(Batch& batch) = 0;

  // Says that this stage wants nothing after the present batch. Call wait() first.
  virtual void satisfied() = 0;

  // Tells the user of something that is no failure, in this stage's name.
  virtual void note(std::string_view text) = 0;

 protected:
  ~Turn() = default;
};

class Stage {
 public:
  virtual ~Stage() = default;

  std::string name;              // of its tool, for messages
  std::shared_ptr<Skips> skips;  // null if a bad record stops the run
};

struct Progress {
  uint64_t records = 0;
  uint64_t bytes = 0;
  uint64_t total_bytes = 0;  // 0 if unknown
};

class Source : public Stage {
 public:
  // The work of making one batch. It runs on any thread.
  using Task = std::function<void(Batch&, Turn&)>;

  // Claims the next piece of the input, doing as little as it can; an empty task is the end. One thread at a
  // time.
  virtual Task next() = 0;

  // Makes a next() that is waiting for input throw Cancelled. Called from another thread.
  virtual void interrupt() {}

  // The bytes read so far. Called from another thread.
  virtual Progress progress() const { return {}; }
};

class Filter : public Stage {
 public:
  // Changes a batch in place. A filter that holds records back vacates it.
  virtual void process(Batch& batch, Turn& turn) = 0;

  // Called after the last batch. Returns the records that were held back, if any.
  virtual std::unique_ptr<Source> finish() { return nullptr; }

  // Whether it must see its whole input even when later stages want no more.
  virtual bool insists() const { return false; }
};

class Sink : public Stage {
 public:
  // Unlike a filter, a sink also gets vacant batches, for their baggage.
  virtual void write(Batch& batch, Turn& turn) = 0;

  // Called once, and only if all went well. Without it, nothing that can be taken back stays written.
  virtual void commit() = 0;

  // Called instead of commit().
  virtual void abort(const Error& /*why*/) {}

  // A pipe whose reader, by going away, ends the run at once; or -1.
  virtual int watched_pipe() const { return -1; }
};

// Stages in the order of the flow. Any part may be missing until it is run.
struct Stages {
  std::unique_ptr<Source> source;
  std::vector<std::unique_ptr<Filter>> filters;
  std::unique_ptr<Sink> sink;

  Stages() = default;
  // One stage is a list of one.
  template <std::derived_from<Source> Kind>
  Stages(std::unique_ptr<Kind> stage) : source(std::move(stage)) {}
  template <std::derived_from<Sink> Kind>
  Stages(std::unique_ptr<Kind> stage) : sink(std::move(stage)) {}
  template <std::derived_from<Filter> Kind>
  Stages(std::unique_ptr<Kind> stage) {
    filters.push_back(std::move(stage));
  }

  void append(Stages more) {
    if (more.source) source = std::move(more.source);
    for (auto& filter : more.filters) filters.push_back(std::move(filter));
    if (more.sink) sink = std::move(more.sink);
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    if (source) visit(*source);
    for (const auto& filter : filters) visit(*filter);
    if (sink) visit(*sink);
  }
};

}  // namespace filter
