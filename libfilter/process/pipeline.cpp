#include "libfilter/process/pipeline.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

// After a failure, the time that stages get to say why and to end by themselves; then as long for SIGTERM.
constexpr std::chrono::seconds grace(1);

Descriptor open_redirection(const std::string& path, int flags) {
  Descriptor file(open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!file) fail_errno(flags == O_RDONLY ? "cannot read" : "cannot write", path);
  return file;
}

bool has_lost_reader(const Descriptor& output) {
  pollfd watched = {output.get(), 0, 0};
  return poll(&watched, 1, 0) > 0;
}

int milliseconds_until(Deadline deadline) {
  if (!deadline) return -1;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline - Clock::now());
  return std::max(0, static_cast<int>(left.count()));
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_errno("cannot make a pipe");
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

Pipeline::Pipeline(PipelineSyntax syntax) : syntax_(std::move(syntax)) {
  for (const Command& command : syntax_.commands) members_.push_back({find_program(command[0])});
}

void Pipeline::start(Ends ends, std::function<void()> on_failure) {
  if (syntax_.input) ends.input = open_redirection(*syntax_.input, O_RDONLY);
  if (syntax_.output) ends.output = open_redirection(*syntax_.output, O_WRONLY | O_CREAT | O_TRUNC);

  // The children are this thread's, as they would die with one that ended before them.
  supervisor_ = std::thread([this, ends = std::move(ends), on_failure = std::move(on_failure)]() mutable {
    try {
      launch(std::move(ends));
      supervise();
    } catch (const std::exception&) {
      fail_at(0, current_error());
    }
    // From the last, so that none sees its input end.
    while (!members_.empty()) members_.pop_back();
    if (!fault_) state_ = State::succeeded;
    ended_.raise();
    if (fault_) on_failure();
  });
}

void Pipeline::wait(const Alarm& cancel) const {
  cancel.await_input(ended_.descriptor(), {});
  if (has_failed()) throw Error(*fault_);
}

void Pipeline::stop(std::chrono::milliseconds patience) {
  if (!supervisor_.joinable()) return;
  pollfd watched = {ended_.descriptor(), POLLIN, 0};
  poll(&watched, 1, static_cast<int>(patience.count()));
  stopping_.raise();
  supervisor_.join();
}

void Pipeline::launch(Ends ends) {
  std::vector<Descriptor> inputs;
  inputs.push_back(std::move(ends.input));
  for (size_t i = 1; i < members_.size(); ++i) {
    Pipe pipe;
    members_[i - 1].output = std::move(pipe.writer);
    inputs.push_back(std::move(pipe.reader));
  }
  members_.back().output = std::move(ends.output);

  // From the last, so that no stage writes for a reader that never comes.
  for (size_t i = members_.size(); i-- > 0;) {
    Member& member = members_[i];
    Launch launch = {member.program.path, syntax_.commands[i], {inputs[i].get(), member.output.get()}};
    if (i + 1 == members_.size() && ends.output_is_final && member.program.is_tool)
      launch.settings.push_back(fmt::format("{}=1", final_output_variable));
    member.child = std::make_unique<Child>(launch);
  }
}

void Pipeline::supervise() {
  std::vector<pollfd> watched;
  watched.reserve(members_.size() + 1);
  for (const Member& member : members_) watched.push_back({member.child->descriptor(), POLLIN, 0});
  watched.push_back({stopping_.descriptor(), POLLIN, 0});

  int next_signal = SIGTERM;
  for (size_t running = members_.size(); running > 0;) {
    if (poll(watched.data(), watched.size(), milliseconds_until(deadline_)) < 0) {
      if (errno != EINTR) fail_errno("cannot wait for the pipeline");
      continue;
    }
    if (watched.back().revents != 0) {
      watched.back().fd = -1;
      fail_at(0, Error(ErrorClass::command, "the pipeline was stopped"));
      if (next_signal == SIGTERM) deadline_ = Clock::now();
    }
    for (size_t i = 0; i < members_.size(); ++i) {
      if (watched[i].revents == 0) continue;
      watched[i].fd = -1;
      --running;
      settle(i);
    }
    if (milliseconds_until(deadline_) == 0) {
      signal_all(std::exchange(next_signal, SIGKILL));
      deadline_ = Clock::now() + grace;
    }
  }
}

void Pipeline::settle(size_t position) {
  Member& member = members_[position];
  const bool is_last = position + 1 == members_.size();
  const Exit exit = member.child->wait();
  const bool spoke = member.program.is_tool && (exit.status == 1 || exit.status == 2);

  // Foreign programs meet a closed pipe in many ways: SIGPIPE, status 141 through a shell, 23 from curl. Its
  // reader has not seen the end, so either it was satisfied or it has failed itself.
  const bool cut_off =
      !member.program.is_tool && (!is_last || exit.signal == SIGPIPE) && has_lost_reader(member.output);
  if (!exit.is_success() && !cut_off) {
    const std::string name = in_quotes(syntax_.commands[position][0]);
    const std::string which =
        members_.size() == 1 ? "" : fmt::format(", stage {} of the pipeline,", position + 1);
    fail_at(position, Error(spoke ? ErrorClass::upstream : ErrorClass::command,
                            fmt::format("{}{} {}", name, which, exit.describe())));
  }

  if (position < spoiled_from_) {
    member.output = {};
  } else if (!is_last && !(spoke && members_[position + 1].program.is_tool)) {
    // No error frame tells the next one, and it would wait for the end in vain.
    members_[position + 1].child->signal(SIGTERM);
  }
}

void Pipeline::fail_at(size_t position, Error fault) {
  spoiled_from_ = std::min(spoiled_from_, position);
  if (fault_) return;
  fault_ = std::move(fault);
  deadline_ = Clock::now() + grace;
  state_ = State::failed;
}

void Pipeline::signal_all(int number) const {
  for (const Member& member : members_) member.child->signal(number);
}

}  // namespace filter
