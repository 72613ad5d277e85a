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
  VisitSupervisor(Visit visit, std::function<void(const Standing&)> report)
      : visit_(std::move(visit)), report_(std::move(report)) {}

  Terms terms() const;

  // Takes what the sinks have found, and returns it as the processes are to know it.
  std::vector<LineEnd> resume(std::vector<LineEnd> ends);

  void skipped(const std::string& route, std::span<const Reject> rejects) override;
  void committed(const Mark& mark) override;
  void failed(const Error& /*error*/) override {}

 private:
  void restore_mirror();
  std::string branch_of(const std::string& route) const;
  Counts counts() const;
  void report() const;

  Visit visit_;
  std::function<void(const Standing&)> report_;
  std::mutex mutex_;
  std::vector<LineEnd> ends_;
  std::optional<SkipLedger> ledger_;
  Counts resumed_;
};

}  // namespace filter
