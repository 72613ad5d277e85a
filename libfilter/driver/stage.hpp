#pragma once

// A stage is a passive object: it is called with batches, and knows nothing of pipes, threads or jobs.
// The driver (run.hpp) carries each batch through all the stages of a process on one thread, and many
// batches at once.

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libfilter/record/batch.hpp"
#include "libfilter/record/demand.hpp"
#include "libfilter/stream/mark.hpp"

namespace filter {

// A stage's handle on the driver during one call. Calls for different batches overlap until they ask for
// order.
class Turn {
 public:
  // Blocks until this stage has finished with all earlier batches. The rest of the call runs alone.
  virtual void wait() = 0;

  // Runs `section` after the same one of all earlier batches, and then lets the call go on in parallel. The
  // sections of a call are told apart by their sequence, so different ones may run at the same time.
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

  // Called once before the first batch; in a job, after recover(), restore() and resume_after().
  virtual void start() {}

  std::string name;              // of its tool, for messages
  size_t seat = 0;               // which of the tools in this process that is, from 1; 0 for plumbing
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

  // Tells it what the later stages will look at. Called from another thread, as they come to know.
  virtual void heed(const Demand& /*demand*/) {}

  // How a job gets back to a mark.
  enum class Resume : uint8_t {
    by_replay,  // the records before it are read again, and checked against its hash
    by_key,     // through the two methods below
    never,      // the order of the records is not fixed, so there are no marks
  };
  virtual Resume resumes() const { return Resume::by_replay; }
  // Of a row that this source has made. Never empty.
  virtual std::string key_of(const Batch& /*batch*/, uint32_t /*row*/) const { return {}; }
  virtual void resume_after(std::string_view /*key*/) {}
};

class Filter : public Stage {
 public:
  // Changes a batch in place. A filter that holds records back vacates it.
  virtual void process(Batch& batch, Turn& turn) = 0;

  // Called after the last batch. Returns the records that were held back, if any.
  virtual std::unique_ptr<Source> finish() { return nullptr; }

  // What it and the later stages will look at in its input, given what those will in its output. Called as
  // Source::heed() is.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): most filters add to it
  virtual Demand demand(Demand /*later*/) { return {}; }

  // Whether it must see its whole input even when later stages want no more.
  virtual bool insists() const { return false; }

  // Called at a mark, in turn: the filter has had every record before it and no later one has had its turn.
  // It opts in by returning true, once it has passed on all that it holds and has put in `state` what
  // restore() needs. No later batch enters its turn until the mark is through all the stages of the process.
  virtual bool save(State& /*state*/, Turn& /*turn*/) { return false; }
  virtual void restore(const State& /*state*/) {}

  // For a filter that passes records on later than it gets them, and must keep marks and rejects in step with
  // them. process() then gets vacant batches too, and the baggage; save() is not called. It passes on each
  // piece of baggage once, in its place: in the batch it came with, one that it emits, or one from finish().
  virtual bool handles_baggage() const { return false; }
};

struct Recovery {
  std::optional<std::string> mark;  // as given to the latest commit_with() that took effect
  Receipt receipt;
};

class Sink : public Stage {
 public:
  // Unlike a filter, a sink also gets vacant batches, for their baggage.
  virtual void write(Batch& batch, Turn& turn) = 0;

  // Called once, and only if all went well. Without it, nothing that can be taken back stays written.
  virtual void commit() = 0;

  // In a job, called before anything else. `key` is the same only when this sink is being resumed. The sink
  // takes back what it wrote after its last mark, or finishes publishing if that was the last of all, and is
  // then ready to go on. One that returns nothing keeps no marks, and gets every record again.
  virtual std::optional<Recovery> recover(const std::string& /*key*/) { return std::nullopt; }

  // Only if recover() has returned something: makes what has been written durable together with `mark`, both
  // or neither. It is called in turn. With `last` it stands for commit().
  virtual void commit_with(const std::string& /*mark*/, bool last) {
    if (last) commit();
  }

  // Called instead of commit().
  virtual void abort(const Error& /*why*/) {}

  // A pipe whose reader, by going away, ends the run at once; or -1.
  virtual int watched_pipe() const { return -1; }

  // A socket that is readable when that reader has a demand to receive; or -1.
  virtual int demand_socket() const { return -1; }
  virtual std::optional<Demand> receive_demand() { return std::nullopt; }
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
