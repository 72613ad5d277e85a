#include "tools/jobs/admin/report.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <set>

#include "tools/jobs/admin/flow_picture.hpp"
#include "tools/jobs/admin/report_style.hpp"

namespace filter {
namespace {

using repo::ExecutionRecord;
using repo::StepRecord;

// A browser has trouble with many more. Failures are listed up to twice this.
constexpr size_t most_rows = 2000;

std::string clock_time(int64_t microseconds) {
  return fmt::format("{:%F %T} UTC", fmt::gmtime(static_cast<std::time_t>(microseconds / 1'000'000)));
}

std::string span_of(int64_t microseconds) {
  const int64_t seconds = microseconds / 1'000'000;
  if (seconds == 0) return fmt::format("{} ms", microseconds / 1000);
  if (seconds < 60) return fmt::format("{}.{} s", seconds, microseconds / 100'000 % 10);
  if (seconds < 3600) return fmt::format("{} min {} s", seconds / 60, seconds % 60);
  return fmt::format("{} h {} min", seconds / 3600, seconds / 60 % 60);
}

std::string grouped(uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

Html badge(Status status) { return html(R"(<span class="status {0}">{0}</span>)", name_of(status)); }

// Of one step of the flow, in the latest execution that ran it.
struct Tally {
  int64_t execution = 0;
  uint64_t runs = 0;
  Status last = Status::started;
  std::map<Status, uint64_t> partitions;
};

class Report {
 public:
  Report(repo::Session& session, const ExecutionRecord& execution)
      : execution_(execution),
        outline_(repo::outline_of(session, execution)),
        instance_(repo::executions_of(session, execution.instance)) {
    for (const ExecutionRecord& earlier : instance_) {
      if (earlier.id < execution.id) read_steps(session, earlier);
    }
    read_steps(session, execution);
  }

  Html page() const {
    return html(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}, execution {1}: {2}</title>
<style>{3}</style>
<h1>{0} {4}</h1>
{5}{6}<h2>Flow</h2>
{7}
<h2>Timeline</h2>
{8}<h2>Counts</h2>
{9}{10}</html>
)",
                execution_.job, execution_.id, name_of(execution_.status), Html{report_style},
                badge(execution_.status), facts(), failures(),
                picture_of(outline_, [this](const std::string& name) { return verdict(name); }), timeline(),
                counts(), history());
  }

 private:
  void read_steps(repo::Session& session, const ExecutionRecord& execution) {
    for (std::vector<StepRecord> page = steps_after(session, execution, 0); !page.empty();
         page = steps_after(session, execution, page.back().number)) {
      for (const StepRecord& step : page) {
        const size_t colon = step.name.rfind(':');
        Tally& tally = tallies_[step.name.substr(0, colon)];
        if (tally.execution != execution.id) tally = {execution.id};
        if (colon == std::string::npos) {
          ++tally.runs;
          tally.last = step.status;
        } else {
          ++tally.partitions[step.status];
        }
        if (execution.id != execution_.id) continue;
        if (steps_.size() < most_rows * (step.status == Status::failed ? 2 : 1)) {
          steps_.push_back(step);
        } else {
          ++left_out_;
        }
      }
    }
  }

  Verdict verdict(const std::string& name) const {
    const auto found = tallies_.find(name);
    if (found == tallies_.end()) return {"", html("<small>not run</small>")};
    const Tally& tally = found->second;
    Html details = tally.runs > 0 ? badge(tally.last) : Html();
    if (tally.runs > 1) details += html("<small>ran {} times</small>", grouped(tally.runs));
    if (!tally.partitions.empty()) details += html("<small>partitions:</small>");
    for (const auto& [status, number] : tally.partitions)
      details += html("<small>{} {}</small>", grouped(number), badge(status));
    if (tally.execution != execution_.id)
      return {"", details += html("<small>in execution {}</small>", tally.execution)};
    // Statuses are in an order that puts COMPLETED last.
    return {std::string(name_of(tally.runs > 0 ? tally.last : tally.partitions.begin()->first)), details};
  }

  Html facts() const {
    Html list =
        html("<dt>Execution<dd>{}, of instance {}<dt>Job file<dd>{}<dt>Started<dd>{}<dt>Duration<dd>{}",
             execution_.id, execution_.instance, execution_.file, clock_time(execution_.period.start),
             span_of(execution_.period.length()));
    for (const auto& [name, value] : execution_.parameters)
      list += html("<dt><code>${}</code><dd>{}", name, value);
    return html("<dl>{}</dl>\n", list);
  }

  Html failures() const {
    // A job, and a step that holds others, repeat the message from inside, with or without the name.
    std::set<std::string> repeats;
    for (const StepRecord& step : steps_) {
      if (!step.message.empty()) repeats.insert(step.name + ": " + step.message);
    }
    Html list;
    bool is_told = execution_.message.empty() || repeats.contains(execution_.message);
    for (const StepRecord& step : steps_) {
      is_told = is_told || step.message == execution_.message;
      if (!step.message.empty() && !repeats.contains(step.message))
        list += html("<b>{}</b><pre>{}</pre>\n", step.name, step.message);
    }
    if (!is_told) list += html("<b>The job</b><pre>{}</pre>\n", execution_.message);
    return list.markup.empty() ? list : html("<h2>Failures</h2>\n{}", list);
  }

  Html timeline() const {
    const repo::Period whole = execution_.period;
    const auto percent = [&](int64_t length) {
      return std::clamp(100.0 * static_cast<double>(length) / static_cast<double>(whole.length() + 1), 0.0,
                        100.0);
    };
    Html rows;
    for (const StepRecord& step : steps_) {
      const double left = percent(step.period.start - whole.start);
      rows += html(R"(<span>{0}</span><span class="track"><i class="{1}" title="{1}" )"
                   R"(style="left:{2:.2f}%;width:{3:.2f}%"></i></span><small>{4}</small>)"
                   "\n",
                   step.name, name_of(step.status), left, std::min(percent(step.period.length()), 100 - left),
                   span_of(step.period.length()));
    }
    return html(R"(<div class="timeline">{}<span class="axis"><span>0</span><span>{}</span></span></div>)"
                "\n",
                rows, span_of(whole.length()));
  }

  Html counts() const {
    Html rows;
    for (const StepRecord& step : steps_) {
      const Counts& counts = step.counts;
      const bool has_decided = step.status == Status::completed && step.exit_status != name_of(step.status);
      rows += html("<tr><td>{}<td>{} {}", step.name, badge(step.status), has_decided ? step.exit_status : "");
      const bool has_counts = counts.read + counts.written + counts.commits > 0;
      for (const uint64_t number :
           {counts.read, counts.filtered(), counts.written, counts.skipped, counts.commits})
        rows += html("<td>{}", has_counts ? grouped(number) : "");
      rows += html("\n");
    }
    Html result =
        table(html("<th>Step<th>Status<th>Read<th>Filtered<th>Written<th>Skipped<th>Commits"), rows);
    result += html(R"(<p class="aside">Committed work only. A step that holds others shows their sum.</p>)");
    if (left_out_ > 0) {
      result += html(R"(<p class="aside">{} later steps are left out; fjob steps {} lists them all.</p>)",
                     grouped(left_out_), execution_.id);
    }
    return result;
  }

  Html history() const {
    if (instance_.size() < 2) return {};
    Html rows;
    for (const ExecutionRecord& other : instance_) {
      rows +=
          html("<tr><td>{}{}<td>{}<td>{}<td>{}\n", other.id, other.id == execution_.id ? " (this one)" : "",
               badge(other.status), clock_time(other.period.start), span_of(other.period.length()));
    }
    return html("<h2>Executions of this instance</h2>\n{}",
                table(html("<th>Execution<th>Status<th>Started<th>Duration"), rows));
  }

  static Html table(const Html& heads, const Html& rows) {
    return html("<div class=\"wide\"><table><tr>{}\n{}</table></div>\n", heads, rows);
  }

  ExecutionRecord execution_;
  Outline outline_;
  std::vector<ExecutionRecord> instance_;
  std::map<std::string, Tally> tallies_;
  std::vector<StepRecord> steps_;
  uint64_t left_out_ = 0;
};

}  // namespace

std::string report_of(repo::Session& session, const repo::ExecutionRecord& execution) {
  return Report(session, execution).page().markup;
}

}  // namespace filter
