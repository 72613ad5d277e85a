#include "tools/jobs/admin/restart.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "libfilter/base/unicode.hpp"
#include "libfilter/process/program.hpp"
#include "tools/jobs/store/columns.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

std::vector<std::string> with_stored_values(const Job& job, const repo::ExecutionRecord& execution,
                                            std::span<const std::string> assignments) {
  std::vector<std::string> words(assignments.begin(), assignments.end());
  for (const Parameter& parameter : job.parameters) {
    const auto stored = execution.parameters.find(parameter.name);
    const auto sets_it = [&](const std::string& word) { return word.starts_with(parameter.name + '='); };
    if (stored == execution.parameters.end() || std::ranges::any_of(assignments, sets_it)) continue;
    if (std::ranges::count(execution.withheld, parameter.name) != 0) {
      // The job file still has the password.
      if (parameter.fallback && without_passwords(*parameter.fallback) == stored->second) continue;
      note("fjob",
           fmt::format("the password in {0} was not stored; if it is needed, add {0}=URL", parameter.name));
    }
    words.push_back(parameter.name + '=' + stored->second);
  }
  return words;
}

}  // namespace

void restart(const std::string& repository, const repo::ExecutionRecord& execution,
             std::span<const std::string> assignments) {
  const Job job = load_job(execution.file);
  std::vector<std::string> words = with_stored_values(job, execution, assignments);
  if (repo::storable(job.name) != execution.job ||
      bind_parameters(job, words).identifying != execution.identifying) {
    throw Refusal(
        fmt::format("the job's name or identifying parameters are not those of execution {}; frun starts "
                    "another instance",
                    execution.id));
  }

  const std::string frun = find_program("frun").path;
  words.insert(words.begin(), {frun, execution.file});
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  // Not an option, since other users can read a command line.
  setenv("SLUICE_REPOSITORY", repository.c_str(), 1);
  execv(frun.c_str(), pointers.data());
  fail_errno("cannot run", frun);
}

}  // namespace filter
