#pragma once

// A run's right to write: it holds the execution's lock, and nobody has declared the execution dead.

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "libfilter/io/descriptor.hpp"
#include "tools/jobs/repository.hpp"
#include "tools/jobs/store/session.hpp"

namespace filter::repo {

// One thread at a time. After a lost connection it takes the lock again, and goes on if the status shows that
// no other run came between. Any other failure is final: every later call throws it.
class Tenure {
 public:
  // `session` holds the lock.
  Tenure(std::string location, std::unique_ptr<Session> session, int64_t execution)
      : location_(std::move(location)), session_(std::move(session)), execution_(execution) {}

  using Work = std::function<void(Session&)>;

  // Runs `work` in a transaction, waiting for a server that is away. It may take effect twice.
  void write(const Work& work);
  // Right after the write that ended the execution, for what may as well stay unwritten. A failure is only
  // noted.
  void tidy(const Work& work);

  // Neither of these waits. They return false, or nothing, while the server is away.
  bool try_write(const Work& work);
  std::optional<Status> status();

 private:
  bool attempt(const Work& work);
  void transact(Session& session, const Work& work, int64_t time) const;
  [[noreturn]] void fail_superseded() const;

  std::string location_;
  std::unique_ptr<Session> session_;
  int64_t execution_;
  Deadline patience_;  // set while the server is away
  std::optional<Error> failure_;
};

}  // namespace filter::repo
