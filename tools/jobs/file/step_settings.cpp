#include "tools/jobs/file/step_settings.hpp"

#include <algorithm>
#include <charconv>

#include "libfilter/base/unicode.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

using enum ErrorClass;

constexpr uint64_t most_parts = 100'000;

std::set<ErrorClass> read_classes(const Setting& table, std::set<ErrorClass> usual) {
  const Setting* const only = table.find("on");
  const Setting* const except = table.find("except");
  if (only && except) except->refuse("{} takes either on or except", table.key);
  if (!only && !except) return usual;

  const std::vector<ErrorClass> all = {parse, eval, invalid, constraint, transient, command};
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), [](ErrorClass kind) { return name_of(kind); });
  std::set<ErrorClass> named;
  for (const Setting& item : (only ? only : except)->list()) named.insert(all[item.choice(names)]);
  if (only) return named;
  // To name what is not skipped must never make more skipped than by default.
  std::set<ErrorClass> rest = table.key == "skip" ? usual : std::set(all.begin(), all.end());
  std::erase_if(rest, [&](ErrorClass kind) { return named.contains(kind); });
  return rest;
}

const std::string& read_path(const Setting& setting) {
  setting.placing([&] { return expand_path(setting.text(), placeholder); });
  return setting.text();
}

SkipPolicy read_skip(const Setting& table) {
  table.allow({"limit", "on", "except", "rejects"});
  SkipPolicy skip = {.classes = read_classes(table, {parse, eval, invalid, constraint})};
  const Setting* const limit = table.find("limit");
  const Setting* const rejects = table.find("rejects");
  if (!limit && !rejects) table.refuse("skip needs a limit, or a file for the rejects");
  if (limit) skip.limit = limit->number(0);
  if (rejects) skip.rejects = read_path(*rejects);
  return skip;
}

std::chrono::milliseconds read_delay(const Setting& setting) {
  static const std::map<std::string_view, double> units = {{"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}};
  const std::string_view text = setting.scalar();
  double count = -1;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
  const auto unit = units.find(trim(text.substr(end - text.data())));
  const bool fits = unit != units.end() && count >= 0 && count * unit->second <= 24 * 3600e3;
  if (!fits) setting.refuse(R"(delay takes a time such as "500ms", "10s", "5m" or "1h", up to a day)");
  return std::chrono::milliseconds(static_cast<int64_t>(count * unit->second));
}

RetryPolicy read_retry(const Setting& table) {
  table.allow({"limit", "on", "except", "delay"});
  const Setting* const limit = table.find("limit");
  const Setting* const delay = table.find("delay");
  if (!limit) table.refuse("retry needs a limit");
  return {limit->number(0), read_classes(table, {transient}),
          delay ? read_delay(*delay) : std::chrono::seconds(1)};
}

Values read_planned(const Setting& table) {
  Values values;
  for (const Setting& value : table.table()) {
    if (!is_value_name(value.key) || value.key == "partition")
      value.refuse("{} cannot be a key of a plan; use a-z, 0-9 and _, and not partition",
                   in_quotes(value.key));
    values[value.key] = value.scalar();
  }
  return values;
}

Partitioning read_partitioning(const Setting& table) {
  table.allow({"files", "parts", "plan", "done"});
  const Setting* const done = table.find("done");
  if (table.children.size() != (done ? 2 : 1)) table.refuse("partition takes one of files, parts and plan");
  Partitioning partitioning;
  if (const Setting* const files = table.find("files")) partitioning.files = read_path(*files);
  if (const Setting* const parts = table.find("parts")) partitioning.parts = parts->number(1, most_parts);
  if (const Setting* const plan = table.find("plan")) {
    for (const Setting& item : plan->list()) {
      const Values& values = partitioning.plan.emplace_back(read_planned(item));
      if (!std::ranges::equal(values, partitioning.plan[0],
                              [](const auto& a, const auto& b) { return a.first == b.first; }))
        item.refuse("every partition of a plan needs the same keys");
    }
  }
  if (done && partitioning.files.empty()) done->refuse("done goes only with files");
  if (done) partitioning.done = read_path(*done);
  return partitioning;
}

PipelineSyntax read_pipeline(const Setting& setting) {
  // A refusal quotes the text.
  const std::string shown = without_passwords(setting.text());
  setting.placing([&] { return outline_pipeline(shown, placeholder); });
  try {
    return outline_pipeline(setting.text(), placeholder);
  } catch (const Error&) {
    setting.refuse("a password here holds shell syntax; put its URL in single quotes");
  }
}

void read_placement(const Setting& table, const PipelineSyntax& pipeline, Placement& placement) {
  const Setting* const pattern = table.find("case");
  if (pattern) placement.pattern = pattern->placing([&] { return parse_case(pattern->text()); });
  if (const Setting* const active = table.find("active")) {
    if (pattern) active->refuse("a step takes either case or active");
    for (const Setting& stage : active->list())
      placement.active.push_back(stage.number(1, pipeline.commands.size()));
  }
}

}  // namespace

std::optional<std::string> placeholder(const std::string& name) { return "${" + name + "}"; }

void read_step_settings(const Setting& table, Step& step) {
  if (const Setting* const retry = table.find("retry")) step.retry = read_retry(*retry);
  if (const Setting* const skip = table.find("skip")) step.skip = read_skip(*skip);
  if (const Setting* const chunk = table.find("chunk")) step.chunk = chunk->number(1);
  if (const Setting* const threads = table.find("threads")) step.threads = threads->number(1, 1024);
  if (const Setting* const partition = table.find("partition"))
    step.partition = read_partitioning(*partition);
  if (const Setting* const jobs = table.find("jobs")) {
    if (!step.partition) jobs->refuse("jobs goes only with partition");
    step.partition->jobs = jobs->number(1, 1024);
  }
  if (const Setting* const launcher = table.find("launcher")) {
    const PipelineSyntax prefix = read_pipeline(*launcher);
    if (prefix.commands.size() > 1 || prefix.input || prefix.output)
      launcher->refuse("launcher takes one program and its arguments, without |, < or >");
    step.launcher = launcher->text();
  }
  if (const Setting* const run = table.find("run"))
    read_placement(table, read_pipeline(*run), step.placement);
}

}  // namespace filter
