#include "libfilter/process/pipeline.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "libfilter/base/unicode.hpp"
#include "libfilter/process/control_messages.hpp"

namespace filter {
namespace {

// After a failure, the time that stages get to say why and to end by themselves; then as long for SIGTERM.
constexpr std::chrono::seconds grace(1);

Descriptor open_to_read(const std::string& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) fail_errno("cannot read", path);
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
  for (const Command& command : syntax_.commands)
    members_.push_back({{find_program(command[0]), command, {command[0]}}});
}

Pipeline::Pipeline(PipelineSyntax syntax, std::vector<Process> processes) : syntax_(std::move(syntax)) {
  for (Process& process : processes) members_.push_back({std::move(process)});
}

void Pipeline::start(Ends ends, std::function<void()> on_failure) {
  if (syntax_.input) ends.input = open_to_read(*syntax_.input);
  if (syntax_.output) {
    // Unlike the shell's, it leaves the old file until the run has succeeded.
    redirection_.emplace(*syntax_.output == "-" ? "./-" : *syntax_.output);
    ends.output = Descriptor::duplicate(redirection_->descriptor(), *syntax_.output);
    settings_.push_back(name_standard_output(ends.output.get(), *syntax_.output));
  }

  // The children are this thread's, as they would die with one that ended before them.
  supervisor_ = std::thread([this, ends = std::move(ends), on_failure = std::move(on_failure)]() mutable {
    try {
      launch(std::move(ends));
      supervise();
      if (!fault_ && redirection_) hub_.is_job() ? redirection_->commit_durably() : redirection_->commit();
    } catch (const std::exception&) {
      fail_at(0, current_error());
    }
    // From the last, so that none sees its input end.
    while (!members_.empty()) members_.pop_back();
    if (!fault_) state_ = State::succeeded;
    ended_.raise();
    ready_.raise();
    if (fault_) on_failure();
  });
}

std::vector<LineEnd> Pipeline::await_readiness(const Alarm& cancel) const {
  cancel.await_input(ready_.descriptor(), {});
  if (has_failed()) wait(cancel);
  return hub_.ends();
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

  std::vector<Channel> controls;
  controls.reserve(members_.size());
  for (const Member& member : members_)
    controls.push_back(hub_.add(member.process.stages, member.process.program.is_tool));

  // From the last, so that no stage writes for a reader that never comes.
  for (size_t i = members_.size(); i-- > 0;) {
    Member& member = members_[i];
    const Program& program = member.process.program;
    const bool is_last = i + 1 == members_.size();
    Launch launch = {.path = program.path,
                     .words = member.process.words,
                     .streams = {inputs[i].get(), member.output.get()},
                     .settings = is_last ? settings_ : std::vector<std::string>(),
                     .control = controls[i].descriptor(),
                     .errors = ends.errors.get()};
    launch.settings.insert(launch.settings.end(), ends.settings.begin(), ends.settings.end());
    if (program.is_tool) launch.settings.push_back(fmt::format("{}={}", control_variable, control_version));
    if (is_last && ends.output_is_final && program.is_tool)
      launch.settings.push_back(fmt::format("{}=1", final_output_variable));
    member.child = std::make_unique<Child>(launch);
  }
}

void Pipeline::supervise() {
  const size_t count = members_.size();
  const auto is_running = [](const Member& member) { return member.child->descriptor() >= 0; };
  int next_signal = SIGTERM;
  while (true) {
    if (!fault_ && hub_.is_job() && hub_.are_all_ready()) {
      // await_readiness() loads this before it reads the hub. An alarm alone does not order memory.
      state_ = State::running;
      ready_.raise();
    }
    if (std::ranges::none_of(members_, is_running)) return;

    std::vector<pollfd> watched;
    watched.reserve(2 * count + 1);
    for (size_t i = 0; i < count; ++i) {
      watched.push_back({hub_.descriptor(i), POLLIN, 0});
      watched.push_back({members_[i].child->descriptor(), POLLIN, 0});
    }
    watched.push_back({is_stopping_ ? -1 : stopping_.descriptor(), POLLIN, 0});
    if (poll(watched.data(), watched.size(), milliseconds_until(deadline_)) < 0) {
      if (errno != EINTR) fail_errno("cannot wait for the pipeline");
      continue;
    }
    if (watched.back().revents != 0) begin_stopping();
    for (size_t i = 0; i < count; ++i) {
      if (watched[2 * i].revents != 0) hub_.serve(i);
      if (watched[2 * i + 1].revents != 0) settle(i);
    }
    if (milliseconds_until(deadline_) == 0) {
      if (!is_draining()) signal_all(std::exchange(next_signal, SIGKILL));
      deadline_ = Clock::now() + grace;
    }
  }
}

// The tools of a job get time to finish a commit, and to report it.
void Pipeline::begin_stopping() {
  is_stopping_ = true;
  fail_at(0, Error(ErrorClass::command, "the pipeline was stopped"));
  if (!hub_.is_job()) {
    deadline_ = Clock::now();
    return;
  }
  hub_.hang_up();
  for (const Member& member : members_) {
    if (!member.process.program.is_tool) member.child->signal(SIGTERM);
  }
}

// Whether tools behind a fault are still committing the chunks before it. Its error frame will end them.
bool Pipeline::is_draining() const {
  if (is_stopping_ || !has_begun_) return false;
  for (size_t i = spoiled_from_ + 1; i < members_.size() && hub_.takes_marks(i); ++i) {
    if (members_[i].child->descriptor() >= 0) return true;
  }
  return false;
}

void Pipeline::settle(size_t position) {
  Member& member = members_[position];
  const bool is_tool = member.process.program.is_tool;
  const bool is_last = position + 1 == members_.size();
  const Exit exit = member.child->wait();
  hub_.drain(position);
  const bool spoke = is_tool && (exit.status == 1 || exit.status == 2);

  // Foreign programs meet a closed pipe in many ways: SIGPIPE, status 141 through a shell, 23 from curl. Its
  // reader has not seen the end, so either it was satisfied or it has failed itself.
  const bool cut_off = !is_tool && (!is_last || exit.signal == SIGPIPE) && has_lost_reader(member.output);
  if (!exit.is_success() && !cut_off) {
    fail_at(position, Error(spoke ? ErrorClass::upstream : exit.kind(),
                            fmt::format("{} {}", describe(position), exit.describe())));
  }

  if (position < spoiled_from_) {
    member.output = {};
  } else if (!is_last && !(spoke && members_[position + 1].process.program.is_tool) &&
             !(is_stopping_ && hub_.is_job())) {
    // No error frame tells the next one, and it would wait for the end in vain.
    members_[position + 1].child->signal(SIGTERM);
  }
}

std::string Pipeline::describe(size_t position) const {
  const std::vector<std::string>& stages = members_[position].process.stages;
  std::string name = in_quotes(fmt::format("{}", fmt::join(stages, " | ")));
  if (members_.size() == 1) return name;
  size_t number = 1;
  for (size_t i = 0; i < position; ++i) number += members_[i].process.stages.size();
  return fmt::format("{}, {}stage {} of the pipeline,", name, stages.size() > 1 ? "from " : "", number);
}

void Pipeline::fail_at(size_t position, Error fault) {
  spoiled_from_ = std::min(spoiled_from_, position);
  if (fault_) return;
  fault_ = std::move(fault);
  deadline_ = Clock::now() + grace;
  state_ = State::failed;
  // Those that wait for their plan need not wait any longer.
  if (hub_.is_job() && !has_begun_) hub_.hang_up();
}

void Pipeline::signal_all(int number) const {
  for (const Member& member : members_) member.child->signal(number);
}

}  // namespace filter
