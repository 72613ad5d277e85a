#include "libfilter/driver/job_part.hpp"

#include <algorithm>

#include "libfilter/base/unicode.hpp"
#include "libfilter/driver/committer.hpp"
#include "libfilter/driver/gate.hpp"
#include "libfilter/driver/marker.hpp"

namespace filter {
namespace {

// Tells the sinks of a step apart by the forks that lead to them. It leaves the other tools out, so that a
// sink finds its mark, and refuses to go on, when they have changed.
std::string branch_label(const std::string& route) {
  std::string label;
  const size_t last_fork = route.rfind('#');
  if (last_fork == std::string::npos) return label;
  for (const std::string& tool : split(route.substr(0, route.find('|', last_fork)), '|')) {
    if (tool.starts_with("ftee")) label += tool.substr(4) + '.';
  }
  return label;
}

void check_route(const LineEnd& end) {
  if (!end.mark || end.mark->sink == end.route) return;
  fail(ErrorClass::system,
       "the step now has other tools than at its last commit, when they were {}; change it back, or start "
       "afresh with fjob abandon",
       printable(end.mark->sink));
}

// Whether the step's only sink gets nothing before the input ends, and so is either done or begins afresh.
// A tool that is missing here only costs the time for hashing.
bool commits_only_once(const Plan& plan, const std::string& source) {
  if (plan.ends.size() != 1 || plan.ends[0].mark || !plan.ends[0].follows(source)) return false;
  return std::ranges::any_of(
      split(plan.ends[0].route.substr(source.size()), '|'), [](const std::string& tool) {
        return tool == "fgroup" || tool == "fsort" || tool == "fstats" || tool == "funiq";
      });
}

// Takes the place of tools whose sinks are all done.
class DoneSink final : public Sink {
 public:
  void write(Batch& /*batch*/, Turn& turn) override {
    turn.wait();
    turn.satisfied();
  }
  void commit() override {}
};

}  // namespace

Readiness JobPart::recover() {
  Readiness readiness = {.reads_records = stages_.source->seat == 0,
                         .writes_records = stages_.sink->seat == 0};
  for (const auto& filter : stages_.filters) {
    if (auto* const fork = dynamic_cast<Fork*>(filter.get()))
      std::ranges::move(fork->prepare(terms_, routes_[filter->seat - 1], supervisor_),
                        std::back_inserter(readiness.ends));
  }
  if (!readiness.writes_records) readiness.ends.push_back(recover_sink());
  return readiness;
}

LineEnd JobPart::recover_sink() {
  LineEnd end = {.route = routes_.back()};
  const std::string key = terms_.visit + branch_label(end.route);
  if (const std::optional<Recovery> recovery = stages_.sink->recover(key)) {
    end.receipt = recovery->receipt;
    if (end.receipt->kind == Receipt::Kind::mirror) end.receipt->key = key;
    if (recovery->mark) end.mark = decode_mark(*recovery->mark);
  }
  check_route(end);
  return end;
}

bool JobPart::follow(const Plan& plan, RunOptions& options) {
  for (const LineEnd& end : plan.ends) check_route(end);
  options.routes = routes_;
  for (const auto& filter : stages_.filters) {
    if (auto* const fork = dynamic_cast<Fork*>(filter.get()))
      fork->begin(plan.ends, [this] { return last_mark(); });
  }
  for (size_t seat = 1; seat <= routes_.size(); ++seat) {
    const std::optional<Mark> start = start_of(seat, plan);
    if (!start || !start->last) continue;
    if (seat == 1) return false;
    std::erase_if(stages_.filters, [&](const auto& filter) { return filter->seat >= seat; });
    stages_.sink = std::make_unique<DoneSink>();
    fit_filters(plan);
    return true;
  }
  fit_filters(plan);
  fit_sink(plan, options);
  return true;
}

void JobPart::fit_filters(const Plan& plan) {
  std::vector<std::unique_ptr<Filter>> filters = std::exchange(stages_.filters, {});
  const auto add = [&](std::unique_ptr<Filter> plumbing) {
    plumbing->name = stages_.source->name;
    stages_.filters.push_back(std::move(plumbing));
  };
  const auto note = [this](const Mark& mark) { note_mark(mark); };

  if (plan.begins_line) {
    Marking marking = {.route = routes_[0],
                       .chunk = terms_.chunk,
                       .from = start_of(1, plan),
                       .is_futile = commits_only_once(plan, routes_[0]),
                       .on_end = note};
    for (const LineEnd& end : plan.ends) {
      if (end.mark && end.mark->source == marking.route) marking.saved.push_back(*end.mark);
    }
    add(make_marker(*stages_.source, std::move(marking), supervisor_));
  }
  // Behind a fork, this line counts the bad records of the whole input, however few good ones it wants.
  add(make_doorway(note, !terms_.skippable.empty() && routes_[0].find("ftee|") != std::string::npos));

  auto next = filters.begin();
  for (size_t seat = 1; seat <= routes_.size(); ++seat) {
    std::optional<Mark> start = start_of(seat, plan);
    if (start && start->last) break;
    if (start) add(make_gate(start->read, seat == stages_.sink->seat));
    for (; next != filters.end() && (*next)->seat == seat; ++next) {
      if (start) (*next)->restore(State(*start, routes_[seat - 1]));
      stages_.filters.push_back(std::move(*next));
    }
  }
}

void JobPart::fit_sink(const Plan& plan, RunOptions& options) {
  const auto end = std::ranges::find(plan.ends, routes_.back(), &LineEnd::route);
  auto committer = std::make_unique<Committer>(
      std::move(stages_.sink), plan.ends_line ? &*end : nullptr, [this] { return last_mark(); }, supervisor_);
  if (plan.ends_line)
    options.take_skipped = [sink = committer.get()](Reject reject) { sink->take(std::move(reject)); };
  stages_.sink = std::move(committer);
}

// Nothing for the start of the input. A last mark only if all that it feeds are done.
std::optional<Mark> JobPart::start_of(size_t seat, const Plan& plan) const {
  std::optional<Mark> oldest;
  for (const LineEnd& end : plan.ends) {
    if (!end.follows(routes_[seat - 1])) continue;
    if (!end.mark) return std::nullopt;
    if (!oldest || std::pair(end.mark->last, end.mark->read) < std::pair(oldest->last, oldest->read))
      oldest = end.mark;
  }
  return oldest;
}

void JobPart::note_mark(const Mark& mark) {
  if (latest_.last) return;
  latest_ = {.source = mark.source, .read = mark.read, .digest = mark.digest, .last = mark.last};
}

Mark JobPart::last_mark() const {
  // None comes if a stage wanted no more, and then the rest of the input does not matter. No source has made
  // the one that stands in.
  return latest_.last ? latest_ : Mark{.read = latest_.read, .last = true};
}

}  // namespace filter
