#include "tools/jobs/visit_supervisor.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

bool is_on_trunk(const LineEnd& end) { return end.route.find('#') == std::string::npos; }
bool is_mirrored(const LineEnd& end) { return end.receipt && end.receipt->kind == Receipt::Kind::mirror; }

// Whether its bytes only feed later sinks, which are all done.
bool is_needless(const LineEnd& end, std::span<const LineEnd> ends) {
  auto later = ends | std::views::filter([&](const LineEnd& other) {
                 return other.receipt && other.route.starts_with(end.route + '|');
               });
  return !end.receipt && !later.empty() && std::ranges::all_of(later, &LineEnd::is_done);
}

}  // namespace

bool names_file(std::span<const std::string> words, const std::string& path) {
  std::error_code error;
  return std::ranges::any_of(words, [&](const std::string& word) {
    return word == path || std::filesystem::equivalent(word, path, error);
  });
}

Terms VisitSupervisor::terms() const {
  return {visit_.id, visit_.chunk, visit_.skip ? visit_.skip->classes : std::set<ErrorClass>()};
}

std::vector<LineEnd> VisitSupervisor::resume(std::vector<LineEnd> ends) {
  const std::lock_guard lock(mutex_);
  ends_ = std::move(ends);
  restore_mirror();
  std::map<std::string, uint64_t> skipped;
  for (LineEnd& end : ends_) {
    if (end.mark) skipped[branch_of(end.route)] = end.mark->skipped;
    if (!is_needless(end, ends_)) continue;
    end.mark = {.last = true, .sink = end.route};
    skipped[branch_of(end.route)] = SkipLedger::all;
  }
  if (visit_.skip) ledger_.emplace(*visit_.skip, std::move(skipped));
  resumed_ = counts();
  report();
  return ends_;
}

void VisitSupervisor::restore_mirror() {
  if (visit_.mirror.empty()) return;
  WireReader wire(visit_.mirror);
  while (!wire.rest().empty()) {
    const std::string_view key = wire.get_text();
    const std::string_view mark = wire.get_text();
    for (LineEnd& end : ends_) {
      if (is_mirrored(end) && end.receipt->key == key) end.mark = decode_mark(mark);
    }
  }
}

void VisitSupervisor::skipped(const std::string& route, std::span<const Reject> rejects) {
  const std::lock_guard lock(mutex_);
  // Such as those of a saved stream from another step.
  if (!ledger_) throw Error(rejects.front().error);
  ledger_->take(branch_of(route), rejects);
}

void VisitSupervisor::committed(const Mark& mark) {
  const std::lock_guard lock(mutex_);
  const auto end = std::ranges::find(ends_, mark.sink, &LineEnd::route);
  if (end == ends_.end()) return;
  end->mark = mark;
  report();
}

// Only a file can be taken back. One that has replaced the input would have the step's work done to it twice.
bool VisitSupervisor::will_redo(const std::vector<std::string>& routes) {
  const std::lock_guard lock(mutex_);
  std::vector<Receipt> files;
  for (const LineEnd& end : ends_) {
    if (std::ranges::count(routes, end.route) == 0) continue;
    if (!end.receipt || end.receipt->kind != Receipt::Kind::file) return false;
    if (end.is_done() && names_file(inputs_, end.receipt->place)) return false;
    files.push_back(*end.receipt);
  }
  outdated_ = std::move(files);
  return !outdated_.empty();
}

std::string VisitSupervisor::branch_of(const std::string& route) const {
  const auto last = std::find_if(ends_.rbegin(), ends_.rend(), is_on_trunk);
  return last != ends_.rend() && last->route == route ? "" : route;
}

// Read by the first source, written by the step's own last sink, and skipped anywhere.
Counts VisitSupervisor::counts() const {
  Counts counts;
  bool is_first = true;
  for (const LineEnd& end : ends_) {
    const Mark mark = end.mark.value_or(Mark());
    counts.skipped += mark.skipped;
    if (!is_on_trunk(end)) continue;
    if (std::exchange(is_first, false)) counts.read = mark.read;
    counts.written = mark.written;
    counts.commits = mark.commits;
  }
  return counts;
}

std::string VisitSupervisor::mirror() const {
  WireWriter wire;
  for (const LineEnd& end : ends_) {
    if (!is_mirrored(end) || !end.mark) continue;
    wire.put_text(end.receipt->key);
    wire.put_text(encode_mark(*end.mark));
  }
  return wire.bytes();
}

void VisitSupervisor::report() const {
  Standing standing = {.resumed = resumed_, .total = counts(), .mirror = mirror()};
  for (const LineEnd& end : ends_) {
    if (end.receipt && !is_mirrored(end)) standing.receipts.push_back(*end.receipt);
  }
  report_(standing);
}

}  // namespace filter
