#include "tools/jobs/display/display.hpp"

#include <algorithm>

#include "libfilter/base/unicode.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

// Past so many, the table leaves out those that went well.
constexpr size_t most_rows = 30;

std::string time_text(Clock::duration time) {
  const double seconds = std::chrono::duration<double>(time).count();
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  const auto whole = static_cast<int64_t>(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

bool has_records(const Counts& counts) { return counts.read > 0 || counts.written > 0; }

std::string counts_text(std::string_view lead, const Counts& counts) {
  if (!has_records(counts)) return "";
  std::string text = fmt::format("{}{} read", lead, counts.read);
  if (counts.filtered() > 0) text += fmt::format(", {} filtered", counts.filtered());
  text += fmt::format(", {} written", counts.written);
  return counts.skipped > 0 ? fmt::format("{}, {} skipped", text, counts.skipped) : text;
}

std::string padded(const std::string& text, size_t width) {
  return text + std::string(width - display_width(text), ' ');
}

}  // namespace

Display::Display(const Job& job, const Execution& execution, bool quiet)
    : job_(job), execution_(execution), quiet_(quiet) {
  if (!quiet) live_ = LiveLines::open([this] { return running_lines(); });
  log("", fmt::format("execution {} {}", execution.id(),
                      execution.is_restart() ? "carries the instance on" : "started"));
}

void Display::log(const std::string& step, const std::string& text) const {
  if (!quiet_ && !live_)
    print_message(fmt::format("frun: {}: {}", step.empty() ? printable(job_.name) : step, text));
}

void Display::tell(const std::string& step, const std::string& message) {
  print_message(
      fmt::format("frun: {}: {}", step.empty() ? printable(job_.name) : step, without_passwords(message)));
}

void Display::began(const std::string& step, bool resumed) {
  log(step, resumed ? "restarted" : "started");
  const std::scoped_lock lock(mutex_);
  running_[step] = rows_.insert(rows_.end(), {step, Clock::now()});
}

void Display::counted(const std::string& step, const Counts& counts) {
  const std::scoped_lock lock(mutex_);
  running_.at(step)->counts = counts;
}

void Display::ended(const std::string& step, const StepEnd& end) {
  const std::scoped_lock lock(mutex_);
  const auto row = running_.extract(step).mapped();
  *row = {step,
          row->began,
          end.counts,
          Clock::now() - row->began,
          end.exit_status,
          end.status == Status::completed};
  log(step, fmt::format("{} in {}{}", end.exit_status, time_text(row->took), counts_text(": ", end.counts)));
  if (!live_) rows_.erase(row);
}

std::vector<std::string> Display::running_lines() {
  const std::scoped_lock lock(mutex_);
  std::vector<const Row*> rows;
  size_t width = 0;
  for (const auto& [step, row] : running_) {
    rows.push_back(&*row);
    width = std::max(width, display_width(step));
  }
  std::ranges::sort(rows, {}, &Row::began);
  std::vector<std::string> lines(rows.size());
  std::ranges::transform(rows, lines.begin(), [&](const Row* row) {
    return fmt::format("{}  {:>7}{}", padded(row->step, width), time_text(Clock::now() - row->began),
                       counts_text("  ", row->counts));
  });
  return lines;
}

void Display::print_table() const {
  const bool has_counts = std::ranges::any_of(rows_, has_records, &Row::counts);
  std::vector<std::vector<std::string>> table = {
      {"step", "status", "time", "read", "filtered", "written", "skipped"}};
  size_t left_out = 0;
  for (const Row& row : rows_) {
    if (table.size() > most_rows && row.went_well) {
      ++left_out;
      continue;
    }
    table.push_back({row.step, row.exit_status, time_text(row.took)});
    for (const uint64_t count :
         {row.counts.read, row.counts.filtered(), row.counts.written, row.counts.skipped})
      table.back().push_back(has_records(row.counts) ? std::to_string(count) : "");
  }

  std::vector<size_t> widths(has_counts ? table[0].size() : 3);
  for (const auto& cells : table) {
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], display_width(cells[i]));
  }
  for (const auto& cells : table) {
    std::string line;
    for (size_t i = 0; i < widths.size(); ++i)
      line += (i < 2 ? padded(cells[i], widths[i]) : fmt::format("{:>{}}", cells[i], widths[i])) + "  ";
    print_message(trim(line));
  }
  if (left_out > 0)
    print_message(fmt::format("and {} more that completed, which fjob steps lists", left_out));
}

void Display::finish(Status status) {
  if (live_) {
    live_.reset();
    if (!rows_.empty()) print_table();
  }
  const bool can_go_on = status != Status::completed && job_.restartable;
  log("", fmt::format("execution {} {} in {}{}", execution_.id(), name_of(status),
                      time_text(Clock::now() - began_), can_go_on ? "; run it again to carry on" : ""));
}

}  // namespace filter
