#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <thread>

#include "libfilter/base/suggest.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/cli/tool.hpp"
#include "libfilter/record/dates.hpp"
#include "tools/jobs/admin/graph.hpp"
#include "tools/jobs/admin/listings.hpp"
#include "tools/jobs/admin/report.hpp"
#include "tools/jobs/admin/restart.hpp"
#include "tools/jobs/admin/schedule.hpp"
#include "tools/jobs/store/columns.hpp"
#include "tools/jobs/store/instances.hpp"
#include "tools/jobs/store/passwords.hpp"
#include "tools/jobs/store/schema.hpp"

namespace filter {
namespace {

using Words = std::vector<std::string>;

std::string repository_of(const Arguments& arguments) {
  return locate_repository(arguments.text("repository"), "");
}

// The operands from this position on; the command is at 0.
Words operands_from(const Arguments& arguments, ptrdiff_t position) {
  return {arguments.operands().begin() + position, arguments.operands().end()};
}

int64_t parse_id(std::string_view text, std::string_view source) {
  int64_t id = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), id);
  if (error != std::errc() || end != text.end()) {
    fail_usage("{} must be the number of an execution, as in fjob list, not {}", source,
               in_quotes(without_passwords(text)));
  }
  return id;
}

// The execution that a command is about.
struct Subject {
  explicit Subject(const Arguments& arguments) : Subject(arguments, arguments.operands().size() > 1) {}
  Subject(const Arguments& arguments, bool is_named) {
    std::optional<int64_t> id;
    if (is_named) {
      id = parse_id(arguments.operands()[1], "ID");
    } else if (const char* const own = std::getenv("SLUICE_EXECUTION"); own != nullptr && *own != 0) {
      id = parse_id(own, "SLUICE_EXECUTION");
    }
    session = repo::open_repository(repository_of(arguments), false);
    execution = repo::find_execution(*session, id);
  }

  std::unique_ptr<repo::Session> session;
  repo::ExecutionRecord execution;
};

Stages make_listing(const Arguments& arguments) {
  if (arguments.operands()[0] == "list")
    return list_executions(repo::open_repository(repository_of(arguments), false));
  Subject subject(arguments);
  return list_steps(std::move(subject.session), subject.execution);
}

std::string run_stop(const Arguments& arguments) {
  const auto [session, execution] = Subject(arguments);
  repo::request_stop(*session, execution);
  while (arguments.has("wait") && session->is_locked(execution.id))
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return "";
}

std::string run_restart(const Arguments& arguments) {
  const Words& words = arguments.operands();
  const bool is_named = words.size() > 1 && words[1].find('=') == std::string::npos;
  Subject subject(arguments, is_named);
  repo::check_restartable(*subject.session, subject.execution);
  subject.session.reset();
  restart(repository_of(arguments), subject.execution, operands_from(arguments, is_named ? 2 : 1));
}

std::string run_abandon(const Arguments& arguments) {
  const auto [session, execution] = Subject(arguments);
  repo::abandon(*session, execution);
  return "";
}

std::string run_report(const Arguments& arguments) {
  const auto [session, execution] = Subject(arguments);
  return report_of(*session, execution);
}

std::string run_graph(const Arguments& arguments) { return graph_of(load_job(arguments.operands()[1])); }

std::string run_check(const Arguments& arguments) {
  const Job job = load_job(arguments.operands()[1]);
  const Words assignments = operands_from(arguments, 2);
  check_ready(job,
              assignments.empty() ? std::nullopt : std::optional(bind_parameters(job, assignments).values));
  return "";
}

std::string run_purge(const Arguments& arguments) {
  const std::string before = arguments.text("before").value_or("");
  const std::optional<DateText> date = is_iso_date(before) ? scan_date(before) : std::nullopt;
  if (!date) fail_usage("purge needs --before with a date, such as 2027-01-31 or 2027-01-31T12:00:00Z");
  const Time time = settle_date(*date, {}).time();
  const repo::Purged purged = repo::purge(*repo::open_repository(repository_of(arguments), false),
                                          time.seconds * 1'000'000 + time.nanoseconds / 1000);
  const auto counted = [](uint64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
  };
  return fmt::format(
      "purged {} with {}{}\n", counted(purged.instances, "instance"), counted(purged.executions, "execution"),
      purged.kept == 0
          ? ""
          : fmt::format("; kept {}, to restart or abandon", counted(purged.kept, "unfinished instance")));
}

std::string run_schedule(const Arguments& arguments) {
  const Words& words = arguments.operands();
  return schedule({words[1], words[2], operands_from(arguments, 3), arguments.text("repository"),
                   arguments.text("name"), arguments.text("into")});
}

struct Subcommand {
  std::string_view name;
  std::string_view usage;
  size_t least;  // operands after the name
  size_t most;
  std::string (*run)(const Arguments&);  // returns what to print; null for one that yields records
};

constexpr Subcommand subcommands[] = {
    {"list", "", 0, 0, nullptr},
    {"steps", " [ID]", 0, 1, nullptr},
    {"stop", " [--wait] [ID]", 0, 1, run_stop},
    {"restart", " [ID] [NAME=VALUE]...", 0, SIZE_MAX, run_restart},
    {"abandon", " [ID]", 0, 1, run_abandon},
    {"report", " [ID]", 0, 1, run_report},
    {"graph", " JOB", 1, 1, run_graph},
    {"check", " JOB [NAME=VALUE]...", 1, SIZE_MAX, run_check},
    {"purge", " --before DATE", 0, 0, run_purge},
    {"schedule", " [--into FOLDER] [--name NAME] JOB WHEN [NAME=VALUE]...", 2, SIZE_MAX, run_schedule},
};

const Subcommand& choose(const Arguments& arguments) {
  const Words& words = arguments.operands(1, SIZE_MAX, "a command, such as list or steps");
  const auto* const found = std::ranges::find(subcommands, words[0], &Subcommand::name);
  if (found == std::end(subcommands)) {
    Words names;
    for (const Subcommand& known : subcommands) names.emplace_back(known.name);
    fail_usage("there is no command {}{}", in_quotes(without_passwords(words[0])), suggest(words[0], names));
  }
  const bool has_stray_option =
      std::ranges::any_of(Words{"wait", "before", "into", "name"}, [&](const auto& name) {
        return arguments.has(name) && found->usage.find("--" + name) == std::string_view::npos;
      });
  if (has_stray_option || words.size() - 1 < found->least || words.size() - 1 > found->most)
    fail_usage("write: fjob {}{}", found->name, found->usage);
  return *found;
}

std::optional<int> command(const Arguments& arguments) {
  arguments.number("threads", 1);
  const Subcommand& chosen = choose(arguments);
  if (chosen.run == nullptr) return std::nullopt;
  try {
    write_all(STDOUT_FILENO, chosen.run(arguments), "standard output");
    return 0;
  } catch (const Refusal& refusal) {
    note("fjob", refusal.what());
    return 4;
  }
}

}  // namespace

Tool fjob_tool() {
  return {.name = "fjob",
          .role = Role::source,
          .summary = "look at, stop, restart and schedule the jobs that frun runs",
          .operands =
              "COMMAND\n"
              "  list                   records: the executions, oldest first\n"
              "  steps [ID]             records: the steps of one (default: the latest)\n"
              "  stop [ID]              ask it to stop at its last commit\n"
              "  restart [ID]           run its job again, from where it stopped\n"
              "  abandon [ID]           give it up, so that the next run starts anew\n"
              "  report [ID]            an HTML page with its flow, timeline and counts\n"
              "  graph JOB              a job file's flow, for Graphviz\n"
              "  check JOB              look for mistakes in a job file\n"
              "  purge --before DATE    delete the history of finished instances\n"
              "  schedule JOB WHEN      a systemd timer, or a crontab line",
          .examples =
              "fjob list | ffilter 'status == \"FAILED\"'\n"
              "fjob report > report.html\n"
              "fjob schedule import.toml 'Mon..Fri 02:30' input=people.csv",
          .options =
              {
                  {"repository", 0, "PLACE", "a file or postgres:// URL (default: in ./.sluice)"},
                  {"wait", 0, "", "stop: return once the run has ended"},
                  {"before", 0, "DATE", "purge: what ended before this, in UTC"},
                  {"into", 0, "FOLDER", "schedule: write the units there"},
                  {"name", 0, "NAME", "schedule: of the units (default: sluice-JOB)"},
              },
          .make = make_listing,
          .command = command};
}

}  // namespace filter
