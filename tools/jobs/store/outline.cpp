#include "tools/jobs/store/outline.hpp"

#include <algorithm>
#include <array>

#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

// Far beyond any job, and well within the stack.
constexpr int deepest = 1000;

Outline outline_of(const std::vector<Step>& steps, bool is_split) {
  Outline outline;
  for (size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    std::vector<Transition> exits = step.on;
    const bool goes_on = std::ranges::none_of(step.on, [&](const Transition& exit) {
      return exit.pattern == "*" || (matches(exit.pattern, "COMPLETED") && step.kind != Step::Kind::decide);
    });
    const Target following = {Target::Kind::step, is_split || i + 1 == steps.size() ? "" : steps[i + 1].name};
    if (goes_on) exits.push_back({"", step.next.value_or(following)});
    outline.push_back({step.name, step.kind, step.partition.has_value(), std::move(exits),
                       outline_of(step.job ? step.job->steps : step.steps, step.kind == Step::Kind::split)});
  }
  return outline;
}

void write(WireWriter& out, const Outline& outline) {
  out.put_count(outline.size());
  for (const OutlineStep& step : outline) {
    out.put_text(step.name);
    out.put(step.kind);
    out.put(step.partitioned);
    out.put_count(step.exits.size());
    for (const Transition& exit : step.exits) {
      out.put_text(exit.pattern);
      out.put(exit.target.kind);
      out.put_text(exit.target.step);
    }
    write(out, step.steps);
  }
}

Outline read(WireReader& in, int depth) {
  if (depth > deepest) fail_damaged();
  Outline outline;
  for (size_t steps = in.get_count(); steps > 0; --steps) {
    OutlineStep& step = outline.emplace_back();
    step.name = in.get_text();
    step.kind = in.get_choice(Step::Kind::split);
    step.partitioned = in.get<uint8_t>() != 0;
    for (size_t exits = in.get_count(); exits > 0; --exits) {
      step.exits.push_back(
          {std::string(in.get_text()), {in.get_choice(Target::Kind::stop), std::string(in.get_text())}});
    }
    step.steps = read(in, depth + 1);
  }
  return outline;
}

}  // namespace

Outline outline_of(const Job& job) { return outline_of(job.steps, false); }

std::string describe_kind(const OutlineStep& step) {
  constexpr std::array names = {"run", "sh", "decide", "job", "flow", "split"};
  return fmt::format("{}{}", names.at(static_cast<size_t>(step.kind)),
                     step.partitioned ? ", partitioned" : "");
}

std::string describe(const Target& target) {
  if (target.kind == Target::Kind::step) return target.step;
  constexpr std::array names = {"", "end", "fail", "stop"};
  return names.at(static_cast<size_t>(target.kind)) + (target.step.empty() ? "" : ':' + target.step);
}

std::string encode_outline(const Outline& outline) {
  WireWriter out;
  write(out, outline);
  return out.bytes();
}

Outline decode_outline(std::string_view bytes) {
  try {
    WireReader in(bytes);
    return read(in, 0);
  } catch (const Error&) {
    fail(ErrorClass::system, "the job repository's outline of this execution is damaged");
  }
}

}  // namespace filter
