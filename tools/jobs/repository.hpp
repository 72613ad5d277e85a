#pragma once

// What a run asks of the job repository. fjob's side of it is store/history.hpp.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/jobs/job.hpp"
#include "tools/jobs/pipeline_run.hpp"

namespace filter {

enum class Status : uint8_t { starting, started, stopping, stopped, failed, completed, abandoned };

// In capitals.
std::string_view name_of(Status status);

// The instance may not run now: exit status 4. The message has the remedy.
struct Refusal : Error {
  explicit Refusal(const std::string& message) : Error(ErrorClass::system, message) {}
};

// To the state of an instance, by key: new bytes, or nothing to delete it. Keys are UTF-8 text. The bytes are
// stored as they are, so they must hold no password.
using StateChanges = std::map<std::string, std::optional<std::string>>;

struct StepEnd {
  Status status = Status::completed;  // completed, failed or stopped
  std::string exit_status;
  std::string message;  // why it failed, or empty
  Counts counts;        // of this execution alone
};

// One run of an instance, which holds its lock. Any thread may call any method.
//
// A method that writes is one transaction, which is durable when it returns and costs a few milliseconds. If
// the server goes away it waits a while, and carries on unless another run has taken over. Otherwise it
// throws an Error, and so does every later one.
class Execution {
 public:
  // One that was not ended counts as failed, as do its steps.
  virtual ~Execution() = default;

  virtual int64_t id() const = 0;
  virtual int64_t instance() const = 0;
  virtual bool is_restart() const = 0;

  // These two read memory only, and include what this execution has written.
  virtual std::optional<std::string> state(const std::string& key) const = 0;
  // The calls of start_step() with this name, over the instance.
  virtual uint64_t starts(const std::string& name) const = 0;

  virtual void save(const StateChanges& changes) = 0;

  // Returns the step's number within this execution.
  virtual size_t start_step(const std::string& name, const StateChanges& changes) = 0;
  // Costs nothing: the counts are written with the next transaction, or by poll().
  virtual void count(size_t step, const Counts& counts) = 0;
  virtual void end_step(size_t step, const StepEnd& end, const StateChanges& changes) = 0;

  // Writes only if one of them is new.
  virtual void keep_receipts(const std::string& visit, const std::vector<Receipt>& receipts) = 0;
  // Calls forget_mark() on the receipts of a visit that will never be resumed; that must be durable first. A
  // mark that cannot be deleted is a note, not an error.
  virtual void forget_marks(const std::string& visit) = 0;

  // Call it about five times a second. Returns true once the run must stop: `fjob stop` has asked, or the
  // lock is lost (the next write then throws why). It never throws.
  virtual bool poll() = 0;
  // Shows the execution as STOPPING, after a signal.
  virtual void stopping() = 0;

  // As completed, failed or stopped. Completing also deletes the state, and forgets all remaining marks.
  virtual void end(Status status, const std::string& message, const StateChanges& changes) = 0;
};

// The value of --repository, or else SLUICE_REPOSITORY, or else .sluice/jobs.db in `folder`. A path is made
// absolute, so call it before changing folder. A URL may hold a password.
std::string locate_repository(const std::optional<std::string>& option, const std::string& folder);

// Makes the repository if there is none. Throws Refusal if the instance is running, is completed (without
// `again`), or would be restarted though the job is not restartable.
std::unique_ptr<Execution> begin_execution(const std::string& repository, const Job& job,
                                           const Binding& binding, bool again);

}  // namespace filter
