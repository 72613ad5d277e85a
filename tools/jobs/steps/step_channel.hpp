#pragma once

// Between frun and the process that runs one task for it:
//
//     child:  ready      standing    standing...   result
//     frun:         task          go      [stop]
//
// If the channel closes before the result, the child kills all that it has started. Each message is a line of
// text, since launchers pass lines on at once but may hold back or change other bytes.

#include <string>
#include <vector>

#include "libfilter/io/descriptor.hpp"
#include "tools/jobs/flow/runner.hpp"

namespace filter {

// The first argument of the child. The channel is its descriptor 3, or else its standard input and output.
inline constexpr std::string_view step_argument = "--serve-step";
inline constexpr std::string_view launched_step_argument = "--serve-launched-step";

struct Message {
  enum class Kind : char { ready = 'y', task = 't', go = 'g', stop = 'x', standing = 's', result = 'r' };

  Kind kind;
  std::string bytes;
};

// It carries this frun's version.
Message ready_message();

Message to_message(const Task& task);
Message to_message(const Standing& standing);
Message to_message(const TaskResult& result);

Task to_task(const Message& message);
Standing to_standing(const Message& message);
TaskResult to_result(const Message& message);

class StepChannel {
 public:
  StepChannel(Descriptor input, Descriptor output) : input_(std::move(input)), output_(std::move(output)) {}

  // Does nothing if the other side has gone. One thread at a time.
  void send(const Message& message) const;

  // Negative once the other side has closed it.
  int descriptor() const { return input_.get(); }

  // Waits for bytes, and returns the messages that they complete. Lines that are no messages are a launcher's
  // own, and go to standard error.
  std::vector<Message> receive();

 private:
  Descriptor input_;
  Descriptor output_;
  std::string pending_;
};

}  // namespace filter
