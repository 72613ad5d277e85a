// The structure of a job file: its parameters, its steps, and the ways between them.

#include <algorithm>
#include <filesystem>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/suggest.hpp"
#include "libfilter/base/unicode.hpp"
#include "tools/jobs/file/setting.hpp"
#include "tools/jobs/file/step_settings.hpp"
#include "tools/jobs/job.hpp"

namespace filter {
namespace {

namespace fs = std::filesystem;

using Keys = std::vector<std::string>;

constexpr size_t most_nested_jobs = 32;

Keys operator+(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// In the order of Step::Kind.
const Keys kind_keys = {"run", "sh", "decide", "job", "step"};

Keys keys_of(Step::Kind kind) {
  const Keys common = {"name", "before", "after", "on", "next", "start_limit", "always"};
  const Keys command = {"retry", "launcher", "partition", "jobs"};
  switch (kind) {
    case Step::Kind::run: return common + command + Keys{"run", "chunk", "skip", "case", "active", "threads"};
    case Step::Kind::sh: return common + command + Keys{"sh"};
    case Step::Kind::decide: return common + Keys{"decide", "retry", "launcher"};
    case Step::Kind::job: return common + Keys{"job"};
    default: return common + Keys{"step", "parallel"};
  }
}

Listeners read_listeners(const Setting& table) {
  const Setting* const before = table.find("before");
  const Setting* const after = table.find("after");
  return {before ? before->text() : "", after ? after->text() : ""};
}

Parameter read_declaration(const Setting& table, const std::string& folder) {
  if (!is_value_name(table.key))
    table.refuse("{} cannot name a parameter; use a-z, 0-9 and _", in_quotes(table.key));
  if (table.type != Setting::Type::table)
    table.refuse(R"(declare a parameter as in: {} = {{ type = "text", default = "..." }})", table.key);
  table.allow({"type", "default", "identifying"});
  Parameter parameter = {table.key};
  if (const Setting* const type = table.find("type"))
    parameter.type =
        static_cast<Parameter::Type>(type->choice(Keys{"text", "int", "number", "date", "file"}));
  if (const Setting* const identifying = table.find("identifying"))
    parameter.identifying = identifying->flag();
  if (const Setting* const given = table.find("default"))
    parameter.fallback = given->placing([&] { return read_parameter(parameter, given->scalar(), folder); });
  return parameter;
}

const std::map<std::string, Target::Kind> endings = {
    {"end", Target::Kind::end}, {"fail", Target::Kind::fail}, {"stop", Target::Kind::stop}};

Target read_target(const Setting& setting, const Keys& steps) {
  const std::string& text = setting.text();
  const size_t colon = text.find(':');
  Target target = {.step = text};
  if (const auto ending = endings.find(text.substr(0, colon)); ending != endings.end()) {
    if (colon == std::string::npos) return {ending->second};
    if (ending->second != Target::Kind::end) target = {ending->second, text.substr(colon + 1)};
  }
  if (std::ranges::find(steps, target.step) == steps.end()) {
    setting.refuse("no step of this flow is named {}{}", in_quotes(target.step),
                   suggest(target.step, steps + Keys{"end", "fail", "stop"}));
  }
  return target;
}

// `steps` are those that it may go to.
void read_transitions(const Setting& table, const Keys& steps, Step& step) {
  if (const Setting* const next = table.find("next")) step.next = read_target(*next, steps);
  const Setting* const on = table.find("on");
  if (!on) return;
  for (const Setting& entry : on->table()) {
    const bool is_literal = entry.key.find_first_of("*?") == std::string::npos;
    if (step.kind != Step::Kind::decide && is_literal && entry.key != "FAILED" && entry.key != "COMPLETED") {
      entry.refuse("{} never matches: only a decision ends with another status than COMPLETED or FAILED",
                   in_quotes(entry.key));
    }
    step.on.push_back({entry.key, read_target(entry, steps)});
  }
  std::ranges::stable_sort(step.on, {}, [](const Transition& transition) {
    const auto stars = std::ranges::count(transition.pattern, '*');
    const auto literals =
        std::ssize(transition.pattern) - stars - std::ranges::count(transition.pattern, '?');
    return std::pair(-literals, stars);
  });
}

// What the files of one job share.
struct Nesting {
  std::vector<fs::path> open;
  std::map<fs::path, std::shared_ptr<const Job>> loaded;
};

class JobReader {
 public:
  JobReader(const std::string& file, Nesting& nesting) : nesting_(nesting) { job_.file = file; }

  Job read() {
    const Setting table = read_settings(job_.file);
    table.allow({"name", "restartable", "before", "after", "params", "step"});
    const fs::path path = fs::absolute(job_.file);
    job_.folder = fs::canonical(path.parent_path());
    job_.path = job_.folder / path.filename();
    const Setting* const name = table.find("name");
    job_.name = name ? name->text() : path.stem().string();
    if (const Setting* const restartable = table.find("restartable")) job_.restartable = restartable->flag();
    job_.listeners = read_listeners(table);
    if (const Setting* const parameters = table.find("params")) {
      for (const Setting& entry : parameters->table())
        job_.parameters.push_back(read_declaration(entry, job_.folder));
      std::ranges::sort(job_.parameters, {}, &Parameter::name);
    }
    const Setting* const steps = table.find("step");
    if (!steps) table.refuse("a job needs a [[step]]");
    nesting_.open.push_back(fs::canonical(path));
    job_.steps = read_steps(*steps, false);
    nesting_.open.pop_back();
    return std::move(job_);
  }

 private:
  std::vector<Step> read_steps(const Setting& list, bool parallel) {
    if (list.type != Setting::Type::list) list.refuse("begin each step with double brackets, as in [[step]]");
    std::vector<Step> steps;
    Keys names;
    for (const Setting& table : list.list()) {
      steps.push_back(read_step(table));
      names.push_back(steps.back().name);
    }
    for (size_t i = 0; i < steps.size(); ++i) {
      const Setting& table = list.children[i];
      for (const char* const key : {"on", "next", "always"}) {
        if (const Setting* const found = table.find(key); found && parallel)
          found->refuse("a branch of a split has no {}; give that to the split, or make the branch a flow",
                        key);
      }
      read_transitions(table, names, steps[i]);
    }
    return steps;
  }

  Step read_step(const Setting& table) {
    table.allow(keys_of(Step::Kind::run) + kind_keys + Keys{"parallel"});
    Step step = {.name = read_name(table), .line = table.place.line};
    const Setting* body = nullptr;
    for (size_t kind = 0; kind < kind_keys.size(); ++kind) {
      const Setting* const found = table.find(kind_keys[kind]);
      if (!found) continue;
      if (body)
        found->refuse("step {} has both {} and {}; make it two steps", step.name, body->key, found->key);
      body = found;
      step.kind = static_cast<Step::Kind>(kind);
    }
    if (!body) table.refuse("step {} needs one of run, sh, decide and job, or steps of its own", step.name);
    const Keys allowed = keys_of(step.kind);
    for (const Setting& entry : table.children) {
      if (std::ranges::find(allowed, entry.key) == allowed.end())
        entry.refuse("{} does not go with {}", entry.key, body->key == "step" ? "nested steps" : body->key);
    }

    step.listeners = read_listeners(table);
    if (const Setting* const limit = table.find("start_limit")) step.start_limit = limit->number(1);
    if (const Setting* const always = table.find("always")) step.always = always->flag();
    if (const Setting* const parallel = table.find("parallel"); parallel && parallel->flag())
      step.kind = Step::Kind::split;
    if (body->key == "step") {
      step.steps = read_steps(*body, step.kind == Step::Kind::split);
      return step;
    }
    step.command = body->text();
    step.command_line = body->place.line;
    if (step.kind == Step::Kind::job) step.job = body->placing([&] { return read_nested(step.command); });
    read_step_settings(table, step);
    return step;
  }

  std::string read_name(const Setting& table) {
    const Setting* const setting = table.find("name");
    if (!setting) table.refuse("this step needs a name");
    const std::string& name = setting->text();
    const auto fits = [](char c) {
      return is_letter(c) || is_digit(c) || c == '-' || c == '_' || (c & 0x80) != 0;
    };
    if (!std::ranges::all_of(name, fits) || printable(name) != name || endings.contains(name)) {
      setting->refuse("{} cannot name a step; use letters, digits, - and _, and none of end, fail and stop",
                      in_quotes(name));
    }
    if (const auto [earlier, is_new] = lines_.emplace(name, setting->place.line); !is_new)
      setting->refuse("line {} has a step named {} already", earlier->second, name);
    return name;
  }

  std::shared_ptr<const Job> read_nested(const std::string& name) {
    const fs::path file = fs::path(job_.file).parent_path() / name;
    std::error_code error;
    const fs::path identity = fs::canonical(file, error);
    if (error) fail_usage("cannot read {}: {}", printable(file.string()), error.message());
    if (std::ranges::find(nesting_.open, identity) != nesting_.open.end())
      fail_usage("{} is a job that this one is part of, so it would never end", printable(name));
    if (nesting_.open.size() >= most_nested_jobs)
      fail_usage("jobs are nested over {} deep, which is the limit", most_nested_jobs);
    std::shared_ptr<const Job>& job = nesting_.loaded[job_.folder / fs::path(name)];
    if (!job) job = std::make_shared<const Job>(JobReader(file, nesting_).read());
    return job;
  }

  Nesting& nesting_;
  Job job_;
  std::map<std::string, uint64_t> lines_;  // of the steps' names
};

}  // namespace

Job load_job(const std::string& file) {
  Nesting nesting;
  return JobReader(file, nesting).read();
}

}  // namespace filter
