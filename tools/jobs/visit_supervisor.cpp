#include "tools/jobs/visit_supervisor.hpp"

#include <algorithm>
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

void VisitSupervisor::report() const {
  Standing standing = {.resumed = resumed_, .total = counts()};
  WireWriter mirror;
  for (const LineEnd& end : ends_) {
    if (end.receipt && !is_mirrored(end)) standing.receipts.push_back(*end.receipt);
    if (!is_mirrored(end) || !end.mark) continue;
    mirror.put_text(end.receipt->key);
    mirror.put_text(encode_mark(*end.mark));
  }
  standing.mirror = mirror.bytes();
  report_(standing);
}

}  // namespace filter
