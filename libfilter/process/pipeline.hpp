#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "libfilter/base/error.hpp"
#include "libfilter/io/output.hpp"
#include "libfilter/process/child.hpp"
#include "libfilter/process/control_hub.hpp"
#include "libfilter/process/pipeline_syntax.hpp"
#include "libfilter/process/program.hpp"

namespace filter {

struct Pipe {
  Pipe();

  Descriptor reader;
  Descriptor writer;
};

// The processes of a pipeline, and a thread that minds them. None outlives this object, or this process.
//
// A stage sees the end of its input only once the stage before it has exited well, because we hold each pipe
// open until then. So no program, ours or foreign, takes a failure for the end and commits. After a failure
// the others are ended.
class Pipeline {
 public:
  // Where the syntax names no file.
  struct Ends {
    Descriptor input;
    Descriptor output;
    bool output_is_final = false;       // a tool writes text there, even if it is a pipe
    Descriptor errors;                  // the standard error of every process, if it is not to be ours
    std::vector<std::string> settings;  // NAME=VALUE, for every process
  };

  // One process, which may host several stages.
  struct Process {
    Program program;
    Command words;
    std::vector<std::string> stages;  // their names
  };

  // Finds the programs, and starts nothing. By default each command is a process.
  explicit Pipeline(PipelineSyntax syntax);
  Pipeline(PipelineSyntax syntax, std::vector<Process> processes);
  ~Pipeline() { stop({}); }

  const PipelineSyntax& syntax() const { return syntax_; }

  // Before start().
  void oversee(Oversight oversight) { hub_ = ControlHub(std::move(oversight)); }

  // Once only. `on_failure` is called on another thread, when a pipeline that failed has ended.
  void start(Ends ends, std::function<void()> on_failure = [] {});

  // In a job: waits until each tool has found its marks, and throws like wait(). No record is read before
  // begin(), which takes the ends of the whole step.
  std::vector<LineEnd> await_readiness(const Alarm& cancel = {}) const;
  bool takes_marks() const { return hub_.takes_marks(0); }
  void begin(const std::vector<LineEnd>& ends) {
    has_begun_ = true;
    hub_.begin(ends);
  }

  // Any thread may ask. It has failed as soon as one stage has, and succeeded once all have.
  bool has_failed() const { return state_ == State::failed; }
  bool has_succeeded() const { return state_ == State::succeeded; }

  // Waits for every process, and throws the first fault: as class upstream if a tool has reported it itself.
  // Raising `cancel` throws Cancelled.
  void wait(const Alarm& cancel = {}) const;

  // Once it has ended: the first error that a tool has printed, with its own class, and what each process has
  // tallied.
  const std::optional<Error>& cause() const { return hub_.cause(); }
  const std::vector<Tally>& tallies(size_t process) const { return hub_.tallies(process); }

  // Leaves it `patience` to end by itself, and then ends it. How it ends is of no interest.
  void stop(std::chrono::milliseconds patience);

 private:
  enum class State : uint8_t { running, failed, succeeded };

  struct Member {
    Process process;
    Descriptor output;  // our hold on it
    std::unique_ptr<Child> child;
  };

  void launch(Ends ends);
  void supervise();
  void begin_stopping();
  bool is_draining() const;
  void settle(size_t position);
  std::string describe(size_t position) const;
  void fail_at(size_t position, Error fault);
  void signal_all(int number) const;

  PipelineSyntax syntax_;
  std::atomic<State> state_ = State::running;
  std::atomic<bool> has_begun_ = false;
  Alarm stopping_;
  Alarm ready_;
  Alarm ended_;
  std::thread supervisor_;

  // The supervisor's own, until `ended_` is raised.
  std::vector<Member> members_;
  ControlHub hub_;
  std::optional<Output> redirection_;
  std::vector<std::string> settings_;  // for the last process
  bool is_stopping_ = false;
  std::optional<Error> fault_;
  size_t spoiled_from_ = SIZE_MAX;  // the first stage whose output must not count as whole
  Deadline deadline_;               // for those that are left to end by themselves
};

}  // namespace filter
