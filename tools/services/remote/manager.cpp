#include "tools/services/remote/manager.hpp"

#include <malloc.h>

#include <csignal>

#include "libfilter/base/unicode.hpp"
#include "tools/services/remote/exchange.hpp"
#include "tools/services/remote/termination.hpp"

namespace filter::remote {
namespace {

// What another machine has printed must not steer the terminal here.
std::string printable_lines(std::string_view text) {
  std::string lines;
  for (const std::string& line : split(text, '\n')) {
    if (!line.empty()) lines += printable(line) + '\n';
  }
  return lines;
}

ChunkOutcome give_up(const Answer& answer, size_t attempts) {
  const Error& cause = *answer.outcome.failure;
  const std::string message =
      fmt::format("{} failed {}on {}: {}", cause.stage.empty() ? "the pipeline" : cause.stage,
                  attempts == 1 ? "" : fmt::format("{} times, last ", attempts), answer.worker, cause.what());
  // No message may go unprinted.
  const ErrorClass kind = cause.kind == ErrorClass::upstream ? ErrorClass::command : cause.kind;
  std::string lines = printable_lines(message);
  lines.pop_back();
  return {.messages = printable_lines(answer.outcome.messages), .failure = Error(kind, lines, cause.place)};
}

class Manager final : public ChunkRunner {
 public:
  explicit Manager(const ManagerOptions& options)
      : options_(options),
        broker_(queue::make_broker(options.queue.address, options.queue.certificates, cancel_)) {
    if (options.reply_queue == broker_->name())
      fail_usage("--reply must name another queue than that of the chunks");
  }

  void start() override {
    // Each chunk has a thread, which mostly waits. A heap for each would keep the most that it ever had.
    mallopt(M_ARENA_MAX, 1);
    most_bytes_ = broker_->open(options_.queue.create);
    // The reply queue is not to be left behind.
    const std::lock_guard starting(mutex_);
    termination_.emplace([this](int number) {
      if (const std::lock_guard started(mutex_); exchange_) exchange_->close();
      std::signal(number, SIG_DFL);
      std::raise(number);
    });
    exchange_.emplace(*broker_, cancel_, options_.reply_queue, options_.timeout);
  }

  ChunkOutcome run(const Chunk& chunk, const ChunkTerms& terms) override {
    std::string records = chunk.encode();
    const bool is_too_large = records.size() > most_chunk_bytes;
    records = pack(records);
    if (is_too_large || records.size() + exchange_->overhead(terms) > most_bytes_)
      return run_halves(chunk, terms);

    for (size_t attempt = 1;; ++attempt) {
      const std::chrono::milliseconds delay(attempt == 1 ? 0 : 50 << std::min<size_t>(attempt, 9));
      const std::optional<std::string> bytes = exchange_->ask(records, terms, delay);
      if (!bytes) {
        return {.failure = Error(ErrorClass::command,
                                 "worker after worker has taken this chunk and died; see "
                                 "their logs, or give a smaller --chunk")};
      }
      Answer answer = Answer::decode(*bytes);
      if (!answer.outcome.failure)
        return {std::move(answer.outcome.records), std::move(answer.outcome.skipped)};
      if (attempt > options_.retries) return give_up(answer, attempt);
    }
  }

  void cancel() override { exchange_->cancel(); }

 private:
  ChunkOutcome run_halves(const Chunk& chunk, const ChunkTerms& terms) {
    if (chunk.records() <= 1) {
      return {.failure =
                  Error(ErrorClass::system,
                        fmt::format("this record does not fit a message to {}, which takes {} bytes; drop "
                                    "its large fields with fcut",
                                    broker_->describe(), most_bytes_),
                        chunk.place())};
    }
    const auto [first, second] = chunk.halves();
    ChunkOutcome whole = run(first, terms);
    if (whole.failure) return whole;
    ChunkOutcome rest = run(second, terms);
    if (rest.failure) return rest;
    whole.records += rest.records;
    std::ranges::move(rest.skipped, std::back_inserter(whole.skipped));
    return whole;
  }

  ManagerOptions options_;
  Alarm cancel_;
  std::unique_ptr<queue::Broker> broker_;
  size_t most_bytes_ = 0;
  std::mutex mutex_;  // held while the exchange is made
  std::optional<Exchange> exchange_;
  std::optional<TerminationWatch> termination_;
};

}  // namespace

std::unique_ptr<ChunkRunner> make_manager(const ManagerOptions& options) {
  return std::make_unique<Manager>(options);
}

}  // namespace filter::remote
