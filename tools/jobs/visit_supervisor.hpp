#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "libfilter/driver/supervisor.hpp"
#include "tools/jobs/pipeline_run.hpp"
#include "tools/jobs/skip_ledger.hpp"

namespace filter {

// Knows where each sink of a step stands, during one run of its pipeline.
class VisitSupervisor final : public Supervisor {
 public:
  // `inputs` are the words that may name what the pipeline reads.
  VisitSupervisor(Visit visit, std::vector<std::string> inputs, std::function<void(const Standing&)> report)
      : visit_(std::move(visit)), inputs_(std::move(inputs)), report_(std::move(report)) {}

  Terms terms() const;

  // Takes what the sinks have found, and returns it as the processes are to know it.
  std::vector<LineEnd> resume(std::vector<LineEnd> ends);

  void skipped(const std::string& route, std::span<const Reject> rejects) override;
  void committed(const Mark& mark) override;
  bool will_redo(const std::vector<std::string>& routes) override;
  void failed(const Error& /*error*/) override {}

  // Once the run has ended: the files whose marks must be forgotten before it is tried again.
  const std::vector<Receipt>& outdated() const { return outdated_; }
  std::string mirror() const;

 private:
  void restore_mirror();
  std::string branch_of(const std::string& route) const;
  Counts counts() const;
  void report() const;

  Visit visit_;
  std::vector<std::string> inputs_;
  std::function<void(const Standing&)> report_;
  std::mutex mutex_;
  std::vector<LineEnd> ends_;
  std::optional<SkipLedger> ledger_;
  std::vector<Receipt> outdated_;
  Counts resumed_;
};

// Whether one of the words is that file, by any name.
bool names_file(std::span<const std::string> words, const std::string& path);

}  // namespace filter
