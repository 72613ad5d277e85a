#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libfilter/driver/supervisor.hpp"
#include "libfilter/process/channel.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {

// How a pipeline is overseen.
struct Oversight {
  Terms terms;
  std::string route;                 // of the branch that it is; empty for a step's own pipeline
  Supervisor* supervisor = nullptr;  // needed in a job
};

// A pipeline's end of its processes' control sockets. The thread that minds the processes calls it, except
// that another may call ends(), takes_marks() and begin() once all are ready.
class ControlHub {
 public:
  explicit ControlHub(Oversight oversight = {})
      : oversight_(std::move(oversight)), route_(oversight_.route) {}

  bool is_job() const { return !oversight_.terms.visit.empty(); }

  // Call it for each process in order. Returns the end to inherit, which is none for a foreign program.
  Channel add(const std::vector<std::string>& names, bool is_tool);

  // To poll for input, or -1.
  int descriptor(size_t process) const;
  // Takes one message.
  void serve(size_t process);
  // Takes the last ones, of a process that has ended.
  void drain(size_t process);
  void hang_up() const;

  bool are_all_ready() const;
  std::vector<LineEnd> ends() const;
  // Whether the record stream reaches this process straight from a tool, or from the fork.
  bool takes_marks(size_t process) const;
  void begin(const std::vector<LineEnd>& ends) const;

  // The first error that a tool has printed.
  const std::optional<Error>& cause() const { return cause_; }
  const std::vector<Tally>& tallies(size_t process) const { return links_[process].tallies; }

 private:
  struct Link {
    Channel channel;
    std::string route;  // of its last tool
    bool open = false;
    std::optional<Readiness> readiness;
    std::vector<Tally> tallies;
  };

  void judge(const Link& link, WireReader& wire) const;

  Oversight oversight_;
  std::string route_;
  std::vector<Link> links_;
  std::optional<Error> cause_;
};

}  // namespace filter
