#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/ops/budget.hpp"
#include "libfilter/process/pipeline.hpp"
#include "libfilter/stages/chunk.hpp"

namespace filter {

// A pipeline that is started anew for each chunk.
class ChunkPipeline {
 public:
  // Checks the syntax and the programs at once. `jobs` runs at a time share the budget.
  ChunkPipeline(const std::string& text, size_t jobs, Budget budget);

  // Any number of threads may call it. Raising `cancel` ends the processes, and throws Cancelled.
  ChunkOutcome run(std::string_view stream, const ChunkTerms& terms, const Alarm& cancel) const;

 private:
  PipelineSyntax syntax_;
  std::vector<Pipeline::Process> processes_;
  std::vector<std::string> settings_;
};

std::unique_ptr<ChunkRunner> make_local_runner(ChunkPipeline pipeline);

}  // namespace filter
