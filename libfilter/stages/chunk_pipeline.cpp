#include "libfilter/stages/chunk_pipeline.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>

#include "libfilter/base/unicode.hpp"
#include "libfilter/io/memory_file.hpp"
#include "libfilter/stream/frame.hpp"

namespace filter {
namespace {

// Only the pipeline's own thread calls it.
class RejectCollector final : public Supervisor {
 public:
  explicit RejectCollector(std::vector<Reject>& rejects) : rejects_(rejects) {}

  void skipped(const std::string& /*route*/, std::span<const Reject> rejects) override {
    rejects_.insert(rejects_.end(), rejects.begin(), rejects.end());
  }
  void committed(const Mark& /*mark*/) override {}
  void failed(const Error& /*error*/) override {}

 private:
  std::vector<Reject>& rejects_;
};

// Waits no longer once `failed` is raised, as what a failed stage has left running may hold the pipe open.
void read_records(const Descriptor& pipe, const Alarm& failed, const Alarm& cancel, std::string& stream) {
  std::array<pollfd, 3> watched = {
      {{pipe.get(), POLLIN, 0}, {failed.descriptor(), POLLIN, 0}, {cancel.descriptor(), POLLIN, 0}}};
  std::array<char, 64 << 10> block;
  while (true) {
    if (poll(watched.data(), watched.size(), -1) < 0) continue;
    if (watched[2].revents != 0) throw Cancelled();
    if (watched[0].revents == 0) return;
    const ssize_t got = read(pipe.get(), block.data(), block.size());
    if (got == 0) return;
    if (got < 0) fail_errno("cannot read", "the pipeline's output");
    stream.append(block.data(), static_cast<size_t>(got));
    if (!stream_name.starts_with(std::string_view(stream).substr(0, stream_name.size()))) {
      fail(ErrorClass::command, "the pipeline prints text ({}), not records; end it with a source such as {}",
           in_quotes(stream.substr(0, stream.find('\n'))), stream.starts_with('{') ? "jsonsrc" : "csvsrc");
    }
    if (stream.size() > most_chunk_bytes) {
      fail(ErrorClass::command, "the pipeline makes over {} MiB of one chunk; give a smaller --chunk",
           most_chunk_bytes >> 20);
    }
  }
}

class LocalRunner final : public ChunkRunner {
 public:
  explicit LocalRunner(ChunkPipeline pipeline) : pipeline_(std::move(pipeline)) {}

  ChunkOutcome run(const Chunk& chunk, const ChunkTerms& terms) override {
    return pipeline_.run(chunk.encode(), terms, cancel_);
  }
  void cancel() override { cancel_.raise(); }

 private:
  ChunkPipeline pipeline_;
  Alarm cancel_;
};

}  // namespace

ChunkPipeline::ChunkPipeline(const std::string& text, size_t jobs, Budget budget)
    : syntax_(parse_pipeline(text)),
      settings_{fmt::format("SLUICE_THREADS={}", std::max<size_t>(1, budget.threads / jobs)),
                fmt::format("SLUICE_MEMORY={}", budget.share(jobs).memory)} {
  if (syntax_.input) fail_usage("this pipeline is given the records, so leave out < FILE");
  if (syntax_.output) fail_usage("each chunk would overwrite the file, so leave out > FILE");
  const auto skips = [](std::string_view word) {
    word = word.substr(0, word.find('='));
    return word == "--rejects" || word == "--skip-limit";
  };
  for (const Command& command : syntax_.commands) {
    processes_.push_back({find_program(command[0]), command, {command[0]}});
    if (processes_.back().program.is_tool && std::ranges::any_of(command, skips))
      fail_usage(
          "--skip-limit and --rejects would start afresh with each chunk; give them to fpar or fremote");
  }
}

ChunkOutcome ChunkPipeline::run(std::string_view stream, const ChunkTerms& terms, const Alarm& cancel) const {
  ChunkOutcome outcome;
  RejectCollector collector(outcome.skipped);
  const Descriptor errors = make_memory_file();
  const Alarm failed;
  Pipe output;
  widen_pipe(output.reader.get());
  Pipeline pipeline(syntax_, processes_);
  pipeline.oversee({.terms = {.skippable = terms.skippable}, .supervisor = &collector});

  Pipeline::Ends ends = {.input = make_memory_file(stream),
                         .output = std::move(output.writer),
                         .errors = Descriptor::duplicate(errors.get(), "a file in memory"),
                         .settings = settings_};
  ends.settings.push_back(fmt::format("SLUICE_NOW={}", terms.now));
  pipeline.start(std::move(ends), [&] { failed.raise(); });
  try {
    read_records(output.reader, failed, cancel, outcome.records);
    pipeline.wait(cancel);
  } catch (const Error& error) {
    outcome.failure = error;
  }
  pipeline.stop({});
  outcome.messages = read_memory_file(errors);
  if (!outcome.failure) return outcome;

  outcome.skipped.clear();
  std::string records = std::exchange(outcome.records, {});
  if (outcome.failure->kind == ErrorClass::upstream) {
    outcome.before_failure = std::move(records);
    outcome.failure->kind = ErrorClass::command;
    if (pipeline.cause()) outcome.failure = pipeline.cause();
    const std::string printed = outcome.failure->describe() + '\n';
    if (const size_t at = outcome.messages.find(printed); at != std::string::npos)
      outcome.messages.erase(at, printed.size());
  }
  return outcome;
}

std::unique_ptr<ChunkRunner> make_local_runner(ChunkPipeline pipeline) {
  return std::make_unique<LocalRunner>(std::move(pipeline));
}

}  // namespace filter
