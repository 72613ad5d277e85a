#include "tools/jobs/skip_ledger.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "libfilter/driver/skips.hpp"
#include "libfilter/io/output.hpp"
#include "libfilter/record/json_text.hpp"

namespace filter {
namespace {

// How reject_line() begins for a branch.
std::string line_start(const std::string& branch) {
  if (branch.empty()) return R"({"stage":)";
  std::string start = R"({"branch":)";
  append_json_string(start, branch);
  return start;
}

// The step between two names has a fixed one, so that a restart clears away what a kill has left there.
void publish(Output& output) {
  const std::filesystem::path target = output.target();
  if (access(target.c_str(), F_OK) != 0) return output.commit_durably();
  const std::string next =
      target.parent_path() / (".sluice-" + target.filename().native().substr(0, 200) + ".next");
  unlink(next.c_str());
  output.hand_over(next);
  if (rename(next.c_str(), target.c_str()) != 0) fail_errno("cannot replace", target.native());
  sync_folder_of(target);
}

}  // namespace

SkipLedger::SkipLedger(SkipPolicy policy, std::map<std::string, uint64_t> committed)
    : policy_(std::move(policy)) {
  for (const auto& [branch, count] : committed) count_ += count == all ? 0 : count;
  if (policy_.rejects.empty()) return;
  cut_back(std::move(committed));
  file_ = Descriptor(open(policy_.rejects.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file_) fail_errno("cannot write", policy_.rejects);
}

void SkipLedger::cut_back(std::map<std::string, uint64_t> committed) const {
  std::erase_if(committed, [](const auto& entry) { return entry.second == 0; });
  Output kept(policy_.rejects);
  std::error_code error;
  if (!committed.empty() && std::filesystem::is_regular_file(policy_.rejects, error)) {
    std::ifstream old(policy_.rejects);
    // A line that a crash has cut short has no line end.
    for (std::string line; std::getline(old, line) && !old.eof();) {
      for (auto& [branch, left] : committed) {
        if (left == 0 || !line.starts_with(line_start(branch))) continue;
        kept.write(line + '\n');
        --left;
      }
    }
    if (!old.eof()) fail_errno("cannot read", policy_.rejects);
  }
  publish(kept);
}

void SkipLedger::take(const std::string& branch, std::span<const Reject> rejects) {
  std::string lines;
  const Reject* excess = nullptr;
  for (const Reject& reject : rejects) {
    if (count_ >= policy_.limit) {
      excess = &reject;
      break;
    }
    ++count_;
    if (file_) lines += reject_line(reject, branch);
  }
  // Also those of a chunk that fails, as they help to see why.
  if (file_) {
    write_all(file_.get(), lines, policy_.rejects);
    if (fsync(file_.get()) != 0 && errno != EINVAL) fail_errno("cannot write", policy_.rejects);
  }
  if (excess != nullptr)
    throw one_too_many(excess->error, fmt::format("the step's skip limit of {}", policy_.limit));
}

}  // namespace filter
