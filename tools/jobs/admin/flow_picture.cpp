#include "tools/jobs/admin/flow_picture.hpp"

#include <algorithm>
#include <set>

namespace filter {
namespace {

using Judge = std::function<Verdict(const std::string&)>;

// Each box also lists its exits, so a jump that finds no lane loses only its arrow.
constexpr size_t most_lanes = 5;

// From one step of a flow to another, by position.
struct Jump {
  size_t from;
  size_t to;

  size_t top() const { return std::min(from, to); }
  size_t bottom() const { return std::max(from, to); }
  auto operator<=>(const Jump&) const = default;
};

std::set<Jump> jumps_of(const Outline& steps) {
  std::map<std::string_view, size_t> positions;
  for (size_t i = 0; i < steps.size(); ++i) positions[steps[i].name] = i;
  std::set<Jump> jumps;
  for (size_t i = 0; i < steps.size(); ++i) {
    for (const auto& [pattern, target] : steps[i].exits) {
      const auto to = positions.find(target.step);
      if (target.kind == Target::Kind::step && to != positions.end()) jumps.insert({i, to->second});
    }
  }
  return jumps;
}

// Arrows to the following step go straight down. The others go round by the side, in lanes.
Html arrows(const Outline& steps) {
  const std::set<Jump> unordered = jumps_of(steps);
  std::vector<Jump> jumps(unordered.begin(), unordered.end());
  std::ranges::stable_sort(jumps, {}, &Jump::top);
  Html result;
  std::vector<size_t> free_from(most_lanes);
  for (const Jump& jump : jumps) {
    if (jump.to == jump.from + 1) {
      result += html(R"(<i class="down" style="grid-row:{}"></i>)", jump.from + 1);
      continue;
    }
    const auto lane = std::ranges::find_if(free_from, [&](size_t row) { return row <= jump.top(); });
    if (lane == free_from.end()) continue;
    *lane = jump.bottom() + 1;
    result += html(R"(<i class="jump {}" style="grid-row:{}/{};--lane:{}"></i>)",
                   jump.to == jump.from  ? "back self"
                   : jump.to < jump.from ? "back"
                                         : "ahead",
                   jump.top() + 1, std::max(jump.bottom(), jump.top() + 1) + 1, lane - free_from.begin() + 1);
  }
  return result;
}

Html exits(const OutlineStep& step, std::string_view following) {
  Html result;
  for (const auto& [pattern, target] : step.exits) {
    const std::string name = describe(target);
    if (!pattern.empty()) {
      result += html(R"(<span class="exit">{} → {}</span>)", pattern, name);
    } else if (name != following || (step.exits.size() > 1 && !name.empty())) {
      result += html(R"(<span class="exit">{} → {}</span>)", step.exits.size() > 1 ? "else" : "then", name);
    }
  }
  return result;
}

// `job` starts the names in a nested job.
Html picture(const Outline& steps, const std::string& job, bool is_split, const Judge& judge) {
  Html boxes;
  for (size_t i = 0; i < steps.size(); ++i) {
    const OutlineStep& step = steps[i];
    const Verdict verdict = judge(job + step.name);
    const Html inside = step.steps.empty()
                            ? Html()
                            : picture(step.steps, step.kind == Step::Kind::job ? job + step.name + '/' : job,
                                      step.kind == Step::Kind::split, judge);
    boxes += html(
        R"(<div class="step {}" style="grid-row:{}"><p><b>{}</b><small>{}</small>{}</p><p>{}</p>{}</div>)"
        "\n",
        verdict.status, i + 1, step.name, describe_kind(step), verdict.details,
        exits(step, is_split || i + 1 == steps.size() ? "" : steps[i + 1].name), inside);
  }
  return html(R"(<div class="{}">{}{}</div>)", is_split ? "split" : "flow", boxes, arrows(steps));
}

}  // namespace

Html picture_of(const Outline& outline, const Judge& judge) { return picture(outline, "", false, judge); }

}  // namespace filter
