#pragma once

// How a run goes, on standard error: plain lines in a log; on a terminal, a live line for each running step
// and a table at the end.

#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "libfilter/io/descriptor.hpp"
#include "tools/jobs/display/live_lines.hpp"
#include "tools/jobs/flow/runner.hpp"

namespace filter {

class Display final : public Audience {
 public:
  // If `quiet`, it only tells what goes wrong.
  Display(const Job& job, const Execution& execution, bool quiet);

  void began(const std::string& step, bool resumed) override;
  void counted(const std::string& step, const Counts& counts) override;
  void tell(const std::string& step, const std::string& message) override;
  void ended(const std::string& step, const StepEnd& end) override;

  void finish(Status status);

 private:
  struct Row {
    std::string step;
    Clock::time_point began;
    Counts counts;
    Clock::duration took{};
    std::string exit_status;
    bool went_well = true;
  };

  std::vector<std::string> running_lines();
  void print_table() const;
  void log(const std::string& step, const std::string& text) const;

  const Job& job_;
  const Execution& execution_;
  bool quiet_;
  Clock::time_point began_ = Clock::now();

  std::mutex mutex_;
  std::list<Row> rows_;  // in the order of their starts; in a log, only those running
  std::map<std::string, std::list<Row>::iterator> running_;
  std::unique_ptr<LiveLines> live_;
};

}  // namespace filter
