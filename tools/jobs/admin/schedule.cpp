#include "tools/jobs/admin/schedule.hpp"

#include <re2/re2.h>

#include <filesystem>

#include "libfilter/base/unicode.hpp"
#include "libfilter/io/output.hpp"
#include "libfilter/process/program.hpp"
#include "tools/jobs/admin/when.hpp"
#include "tools/jobs/repository.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr size_t longest_cron_command = 998;

// Neither scheduler has the user's folder or PATH.
Words command_of(const Job& job, const ScheduleRequest& request) {
  const fs::path frun = fs::absolute(find_program("frun").path).lexically_normal();
  Words words = {frun, "--again"};
  // Steps may call the tools that lie beside frun.
  if (frun.parent_path() != "/usr/bin") {
    words.insert(words.begin(),
                 {"/usr/bin/env", "PATH=" + frun.parent_path().string() + ":/usr/local/bin:/usr/bin:/bin"});
  }
  const std::string repository = locate_repository(request.repository, job.folder);
  if (repository != job.folder + "/.sluice/jobs.db") words.insert(words.end(), {"--repository", repository});
  words.push_back(job.path);

  const Binding binding = bind_parameters(job, request.assignments);
  check_ready(job, binding.values);
  for (const std::string& assignment : request.assignments) {
    const std::string name = assignment.substr(0, assignment.find('='));
    words.push_back(name + '=' + binding.values.at(name));
  }
  for (const std::string& word : words) {
    if (without_passwords(word) != word) {
      fail_usage(
          "a schedule would show the password of {}; leave it out, and put it in ~/.pgpass or the like",
          in_quotes(without_passwords(word)));
    }
  }
  return words;
}

template <typename Escape>
std::string joined(const Words& words, char quote, Escape escape) {
  static const RE2 plain("[A-Za-z0-9_/.,:=+@-]+");
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (RE2::FullMatch(word, plain)) {
      line += word;
      continue;
    }
    line += quote;
    const bool is_text = is_valid_utf8(word);
    for (const char c : word) line += escape(c, is_text);
    line += quote;
  }
  return line;
}

std::string escaped_for_systemd(char c, bool in_text) {
  if (c == '%' || c == '$') return {c, c};
  if (c == '"' || c == '\\') return {'\\', c};
  const auto byte = static_cast<uint8_t>(c);
  return byte < ' ' || byte == 127 || (byte > 127 && !in_text) ? fmt::format("\\x{:02x}", byte)
                                                               : std::string{c};
}

std::string escaped_for_cron(char c, bool /*in_text*/) {
  switch (c) {
    case '\'': return R"('\'')";
    case '%': return R"(\%)";
    // Crons differ on a backslash before another, or before a %. The empty quotes keep them apart.
    case '\\': return R"(\'')";
    case '\n': fail_usage("a crontab line cannot hold a line break; give a time for systemd, such as daily");
    default: return {c};
  }
}

std::string crontab_line(const Words& words, const ScheduleRequest& request) {
  if (request.name || request.folder)
    fail_usage("--name and --into are for systemd, and this time is cron's");
  const std::string command = joined(words, '\'', escaped_for_cron);
  if (command.size() > longest_cron_command)
    fail_usage("the command is over cron's limit of {} bytes; give a time for systemd", longest_cron_command);
  return fmt::format("{} {}\n", request.when, command);
}

std::string unit_name(const Job& job, const ScheduleRequest& request) {
  std::string name = request.name.value_or("sluice-" + job.name.substr(0, 100));
  RE2::GlobalReplace(&name, RE2("[^A-Za-z0-9_.-]+", RE2::Latin1), "_");
  if (request.name && (name != *request.name || name.empty() || name[0] == '-' || name.size() > 200))
    fail_usage("--name takes up to 200 letters, digits, _ . and -, not {}", in_quotes(*request.name));
  return name;
}

// By the name of their file.
Values units(const std::string& name, const Words& words, const std::string& when) {
  // On a stop only frun gets the signal, and it ends its steps in good order, with status 3.
  return {{name + ".service", fmt::format("[Unit]\nDescription=Sluice job {}\n\n"
                                          "[Service]\nType=oneshot\nExecStart={}\n"
                                          "KillMode=mixed\nSuccessExitStatus=3\n",
                                          name, joined(words, '"', escaped_for_systemd))},
          {name + ".timer", fmt::format("[Unit]\nDescription=Timer of the Sluice job {}\n\n"
                                        "[Timer]\nOnCalendar={}\nPersistent=true\n\n"
                                        "[Install]\nWantedBy=timers.target\n",
                                        name, when)}};
}

void write_units(const Values& files, const fs::path& folder) {
  OutputSet outputs;
  for (const auto& [file, text] : files) {
    // It may be another job's, or this one's with other parameters.
    if (fs::exists(folder / file))
      fail(ErrorClass::system, "{} exists; delete it, or give --name", printable((folder / file).string()));
    Output& output = outputs.open(folder / file);
    output.write(text);
    output.park();
  }
  outputs.commit();
}

}  // namespace

std::string schedule(const ScheduleRequest& request) {
  const Scheduler scheduler = scheduler_of(request.when);
  const Job job = load_job(request.file);
  const Words words = command_of(job, request);
  if (scheduler == Scheduler::cron) return crontab_line(words, request);

  const std::string name = unit_name(job, request);
  const Values files = units(name, words, request.when);
  if (request.folder) {
    write_units(files, *request.folder);
    return fmt::format("To start it: systemctl [--user] enable --now {}.timer\n", name);
  }
  std::string text;
  for (const auto& [file, unit] : files)
    text += fmt::format("{}# {}\n{}", text.empty() ? "" : "\n", file, unit);
  return text;
}

}  // namespace filter
