#include "tools/jobs/admin/graph.hpp"

#include <set>

#include "libfilter/base/unicode.hpp"
#include "tools/jobs/store/outline.hpp"

namespace filter {
namespace {

// A line break stays one. Graphviz reads entities even in a plain label.
std::string literal(const std::string& text) {
  std::string result;
  for (const std::string& line : split(text, '\n')) {
    result += result.empty() ? "\"" : "\\n";
    for (const char c : printable(line))
      result += c == '&' ? "&amp;" : c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  }
  return (result.empty() ? "\"" : result) + '"';
}

// A step that holds others is a cluster, entered at a node of its own name and left at NAME.out. No step's
// name has a dot.
class Graph {
 public:
  std::string draw(const Job& job) {
    line("label={}; labelloc=t; fontname=Helvetica", literal(job.name));
    line(R"(node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=11])");
    line("nodesep=0.5; edge [fontname=Helvetica, fontsize=9]");
    line(R"(".start" [shape=point, width=0.15, fillcolor=black])");

    flow(outline_of(job), "", ".start", ".end");
    endings("");
    return "digraph {\n" + text_ + edges_ + "}\n";
  }

 private:
  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += std::string(2 * depth_, ' ') + fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  // Edges come last, as one that names a node inside a cluster would draw that node into it.
  void edge(const std::string& from, const std::string& to, const std::string& pattern = "") {
    edges_ += fmt::format("  {} -> {}{}\n", literal(from), literal(to),
                          pattern.empty() ? ""
                                          : fmt::format(" [label={}{}]", literal(" " + pattern),
                                                        pattern == "FAILED" ? ", color=firebrick" : ""));
  }

  // `job` starts the names in a nested job.
  void flow(const Outline& steps, const std::string& job, const std::string& in, const std::string& out,
            bool is_split = false) {
    for (const OutlineStep& step : steps) {
      const std::string name = job + step.name;
      if (is_split || &step == &steps.front()) edge(in, name);
      if (step.steps.empty()) {
        line("{} [label={}{}]", literal(name), literal(step.name + "\n(" + describe_kind(step) + ')'),
             step.kind == Step::Kind::decide ? ", shape=diamond, style=filled"
             : step.partitioned              ? ", shape=box3d, style=filled"
                                             : "");
      } else {
        cluster(step, job);
      }
      for (const auto& [pattern, target] : step.exits) {
        const std::string to = target.kind != Target::Kind::step ? job + '.' + describe(target)
                               : target.step.empty()             ? out
                                                                 : job + target.step;
        if (to.starts_with(job + '.')) endings_[job].insert(to.substr(job.size() + 1));
        edge(step.steps.empty() ? name : name + ".out", to, pattern);
      }
    }
  }

  void cluster(const OutlineStep& step, const std::string& job) {
    const std::string name = job + step.name;
    const bool is_split = step.kind == Step::Kind::split;
    line("subgraph {} {{", literal("cluster " + name));
    ++depth_;
    line("label={}; labeljust=l; fontsize=11; style=rounded; color=gray60",
         literal(fmt::format("{} ({})", step.name, describe_kind(step))));
    for (const std::string& end : {name, name + ".out"}) {
      line("{} [{}, fillcolor=black]", literal(end),
           is_split ? R"(label="", style=filled, width=1, height=0.04)" : "shape=point");
    }
    const bool is_job = step.kind == Step::Kind::job;
    flow(step.steps, is_job ? name + '/' : job, name, name + ".out", is_split);
    if (is_job) endings(name + '/');
    --depth_;
    line("}}");
  }

  void endings(const std::string& job) {
    for (const std::string& ending : endings_[job]) {
      const std::string name = fmt::format("{}.{}", job, ending);
      line("{} [label={}, shape=ellipse, fillcolor={}]", literal(name), literal(ending),
           ending == "end"              ? "darkseagreen1"
           : ending.starts_with("fail") ? "mistyrose"
                                        : "lightyellow");
      // A nested job that ends is a step that has completed.
      if (ending == "end" && !job.empty()) edge(name, job.substr(0, job.size() - 1) + ".out");
    }
  }

  std::string text_;
  std::string edges_;
  size_t depth_ = 1;
  std::map<std::string, std::set<std::string>> endings_;  // by job, those that are used
};

}  // namespace

std::string graph_of(const Job& job) { return Graph().draw(job); }

}  // namespace filter
