#include "tests/unit/fake_job_world.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace filter {

std::string FakeWorld::run(const Job& job, const Values& parameters) {
  ++executions_;
  stop_requested = crashed_ = false;
  ends.clear();
  const size_t first = tasks.size();
  std::string ending = "CRASHED";
  try {
    ending = name_of(Flow(*this, *this, *this).run(job, parameters).status);
  } catch (const Crash&) {
    crash_in = 0;
  }
  std::string commands;
  for (size_t i = first; i < tasks.size(); ++i) commands += tasks[i].text + ' ';
  return commands + ending;
}

void FakeWorld::fail(const std::string& command, size_t times, ErrorClass kind) {
  scripts[command] = [times, kind](const Task&, const Report&) mutable {
    if (times == 0) return TaskResult();
    --times;
    return TaskResult{.outcome = {.failure = Error(kind, "it broke")}};
  };
}

void FakeWorld::decide(const std::string& command, std::vector<std::string> statuses) {
  scripts[command] = [statuses = std::move(statuses), next = size_t{0}](const Task&, const Report&) mutable {
    return TaskResult{.decided = statuses.at(next++)};
  };
}

const Task& FakeWorld::last(const std::string& command) const {
  return tasks.at(tasks.rend() - std::ranges::find(tasks.rbegin(), tasks.rend(), command, &Task::text) - 1);
}

std::optional<std::string> FakeWorld::state(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  return stored.contains(key) ? std::optional(stored.at(key)) : std::nullopt;
}

uint64_t FakeWorld::starts(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count(started_, name);
}

void FakeWorld::save(const StateChanges& changes) {
  const std::scoped_lock lock(mutex_);
  if (crash_in == 1) crashed_ = true;
  if (crash_in > 0) --crash_in;
  if (crashed_) throw Crash();
  if (is_disk_full) throw Error(ErrorClass::system, "the disk is full");
  for (const auto& [key, bytes] : changes) stored[key] = bytes.value();
}

size_t FakeWorld::start_step(const std::string& name, const StateChanges& changes) {
  const std::scoped_lock lock(mutex_);
  save(changes);
  started_.push_back(name);
  return started_.size() - 1;
}

void FakeWorld::end_step(size_t step, const StepEnd& end, const StateChanges& changes) {
  const std::scoped_lock lock(mutex_);
  save(changes);
  ends[started_.at(step)] = end;
}

void FakeWorld::forget_marks(const std::string& visit) {
  const std::scoped_lock lock(mutex_);
  save({});
  forgotten.push_back(visit);
}

TaskResult FakeWorld::perform(const Task& task, const Report& report) {
  std::unique_lock lock(mutex_);
  if (crashed_) throw Crash();
  tasks.push_back(task);
  lock.unlock();
  const auto script = scripts.find(task.text);
  return script != scripts.end() ? script->second(task, report) : TaskResult();
}

int64_t FakeWorld::microseconds_now() {
  const std::scoped_lock lock(mutex_);
  return ++clock_;
}

std::vector<std::string> FakeWorld::list_files(const Partitioning& /*partitioning*/,
                                               const Surroundings& /*where*/) {
  std::vector<std::string> files(inbox.size());
  std::ranges::transform(inbox, files.begin(), [](const auto& entry) { return entry.first; });
  return files;
}

std::string FakeWorld::stamp(const std::string& file, const Surroundings& /*where*/) {
  return inbox.contains(file) ? inbox.at(file) : "";
}

void FakeWorld::put_away(const std::string& file, const std::string& stamp, const std::string& /*done*/,
                         const Surroundings& where) {
  if (stamp != this->stamp(file, where)) return;
  inbox.erase(file);
  moved.push_back(file);
}

void FakeWorld::tell(const std::string& step, const std::string& message) {
  const std::scoped_lock lock(mutex_);
  messages += fmt::format("{}: {}\n", step, message);
}

Job job_from_files(const std::vector<std::pair<std::string, std::string>>& files) {
  namespace fs = std::filesystem;
  std::string folder = fs::temp_directory_path() / "job-XXXXXX";
  const std::shared_ptr<char> remover(mkdtemp(folder.data()), [](const char* made) { fs::remove_all(made); });
  for (const auto& [name, text] : files) std::ofstream(fs::path(folder) / name) << text;
  return load_job(fs::path(folder) / files[0].first);
}

}  // namespace filter
