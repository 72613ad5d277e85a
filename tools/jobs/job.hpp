#pragma once

// What a job file says, as plain data. Everything here has been checked.

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "libfilter/base/error.hpp"
#include "tools/jobs/pipeline_run.hpp"
#include "tools/jobs/placement.hpp"

namespace filter {

// By name. Steps see them as environment variables.
using Values = std::map<std::string, std::string>;

struct Parameter {
  enum class Type : uint8_t { text, integer, number, date, file };

  std::string name;
  Type type = Type::text;
  std::optional<std::string> fallback;  // its default; a file's is an absolute path
  bool identifying = true;
};

// Where the flow goes after a step.
struct Target {
  enum class Kind : uint8_t { step, end, fail, stop };

  Kind kind = Kind::step;
  std::string step;  // of the same flow; with fail and stop, where a restart begins, or empty
};

struct Transition {
  std::string pattern;  // of exit statuses, with * and ?
  Target target;
};

// Wildcards never match FAILED.
bool matches(std::string_view pattern, const std::string& exit_status);

// Shell commands, or empty.
struct Listeners {
  std::string before;
  std::string after;
};

struct RetryPolicy {
  uint64_t limit = 0;
  std::set<ErrorClass> classes;
  std::chrono::milliseconds delay{0};  // before the first retry
};

struct Partitioning {
  // One of these three is set.
  std::string files;
  uint64_t parts = 0;
  std::vector<Values> plan;

  std::string done;   // with `files`: the folder that each moves to, or empty
  uint64_t jobs = 0;  // how many run at once; 0 for the default
};

struct Job;

struct Step {
  enum class Kind : uint8_t { run, sh, decide, job, flow, split };

  // Unique within its file, and made of letters, digits, - and _. The repository knows a step of a nested job
  // as PARENT/NAME, and a partition as NAME:K.
  std::string name;
  uint64_t line = 0;
  Kind kind = Kind::sh;
  std::string command;             // run, sh, decide: as written; job: the file, as written
  std::shared_ptr<const Job> job;  // job
  std::vector<Step> steps;         // flow; split: its branches

  Listeners listeners;
  std::vector<Transition> on;  // the first that matches wins: they are sorted by literal characters
  std::optional<Target> next;
  uint64_t start_limit = 0;  // 0 for none
  bool always = false;

  RetryPolicy retry;
  std::optional<Partitioning> partition;
  std::string launcher;  // a command prefix, or empty

  // run
  Placement placement;
  uint64_t chunk = 0;    // 0 for the default
  uint64_t threads = 0;  // 0 for the default
  std::optional<SkipPolicy> skip;

  uint64_t command_line = 0;

  // By `on`, or else by `next` unless the step failed.
  std::optional<Target> target_for(const std::string& exit_status) const;
};

struct Job {
  std::string name;
  std::string file;    // as it was given, for messages
  std::string path;    // absolute
  std::string folder;  // absolute; where its steps run
  bool restartable = true;
  Listeners listeners;
  std::vector<Parameter> parameters;  // by name
  std::vector<Step> steps;            // at least one
};

// Reads and checks a job file and those nested in it. Throws a usage error that names FILE:LINE.
Job load_job(const std::string& file);

// Checks it against this machine, and against the parameters' `values` if they are known: that programs exist
// and know their options, that variables are set, and that partitions share no file. Throws as load_job()
// does.
void check_ready(const Job& job, const std::optional<Values>& values = {});

struct Binding {
  Values values;       // of every parameter, in canonical spelling; these may hold passwords
  Values shown;        // the same without passwords, to store and print
  Values identifying;  // those of `shown` that make the instance
};

// Lower-case letters, digits and _, as in the names of parameters and of the values that steps pass on.
bool is_value_name(std::string_view name);

// The canonical spelling; a file is resolved in `folder`. Throws a usage error if it is not of the type.
std::string read_parameter(const Parameter& parameter, const std::string& text, const std::string& folder);

// From NAME=VALUE words. A file is resolved in the current folder. Throws a usage error.
Binding bind_parameters(const Job& job, std::span<const std::string> assignments);

// The parameters of a nested job, from the values of the job around it, which runs in `folder`.
Values nested_parameters(const Job& nested, const Values& outer, const std::string& folder);

}  // namespace filter
