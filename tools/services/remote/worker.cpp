#include "tools/services/remote/worker.hpp"

#include <unistd.h>

#include <future>

#include "libfilter/base/parallel.hpp"
#include "libfilter/base/random.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/stages/chunk_pipeline.hpp"
#include "tools/services/queue/broker.hpp"
#include "tools/services/remote/messages.hpp"
#include "tools/services/remote/termination.hpp"

namespace filter::remote {
namespace {

using namespace std::chrono_literals;

// Of what a failed pipeline has printed, the end goes to the manager.
constexpr size_t most_message_bytes = 4 << 10;

std::string host_name() {
  std::array<char, 256> name = {};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

// What the threads of a worker share.
struct Shop {
  Alarm stop;     // take no more chunks
  Alarm abandon;  // and give back those in hand
  std::unique_ptr<queue::Broker> broker;
  ChunkPipeline pipeline;
  std::atomic<bool> is_stopping = false;
  std::atomic<bool> is_cut_off = false;

  void begin_stopping() {
    is_stopping = true;
    stop.raise();
  }
};

// One request, from when it is taken until it is answered.
class Attempt {
 public:
  Attempt(Shop& shop, queue::Requests& requests, const Request& request)
      : shop_(shop),
        requests_(requests),
        request_(request),
        reply_{request.run, request.number, random_number()} {}

  // Returns false if another worker is to have it. A chunk whose reply queue has gone is wanted by nobody.
  bool run() {
    if (!tell(reply_)) return true;
    std::future<ChunkOutcome> work = std::async(std::launch::async, [this] { return run_pipeline(); });
    ChunkOutcome outcome;
    try {
      while (!is_done(work)) {
        if (show_life()) continue;
        cancel_.raise();
        return true;
      }
      outcome = work.get();
    } catch (...) {
      cancel_.raise();
      throw;
    }
    // The signal that stops us may have reached the pipeline too.
    if (outcome.failure && shop_.is_stopping) return false;
    write_last_words(STDERR_FILENO, outcome.messages);
    if (outcome.failure) note("fworker", "a chunk failed: " + outcome.failure->describe());
    outcome.messages.erase(0,
                           outcome.messages.size() - std::min(outcome.messages.size(), most_message_bytes));
    answer(Answer{host_name(), std::move(outcome)}.encode());
    return true;
  }

 private:
  ChunkOutcome run_pipeline() const {
    try {
      const std::string stream = unpack(request_.records);
      Chunk::decode(stream);
      return shop_.pipeline.run(stream, request_.terms, cancel_);
    } catch (const std::exception&) {
      return {.failure = current_error()};
    }
  }

  // Waits for up to a pulse.
  bool is_done(const std::future<ChunkOutcome>& work) const {
    const auto due = Clock::now() + request_.pulse;
    while (work.wait_until(std::min(due, Clock::now() + 100ms)) != std::future_status::ready) {
      queue::pause_for(0s, shop_.abandon);
      if (Clock::now() >= due) return false;
    }
    return true;
  }

  // Returns whether the chunk is still wanted. The work goes on through an outage.
  bool show_life() {
    keep();
    try {
      return tell(reply_);
    } catch (const Error&) {
      return true;
    }
  }

  // If that fails another worker may get the chunk too, which does no harm.
  void keep() {
    kept_ = Clock::now();
    try {
      requests_.keep(std::chrono::ceil<std::chrono::seconds>(3 * request_.pulse));
    } catch (const Error&) {
      return;
    }
  }

  void answer(std::string_view bytes) {
    Reply reply = reply_;
    reply.kind = Reply::Kind::part;
    const size_t size = request_.most_reply_bytes - reply.encode().size();
    reply.parts = static_cast<uint32_t>((bytes.size() + size - 1) / size);
    for (; reply.part < reply.parts; ++reply.part) {
      if (Clock::now() > kept_ + request_.pulse) keep();
      reply.bytes = bytes.substr(reply.part * size, size);
      if (!tell(reply)) return;
    }
  }

  // Throws only for an outage, as no request may end the worker by naming a queue that is closed to it.
  bool tell(const Reply& reply) const {
    try {
      return shop_.broker->send(request_.reply_queue, reply.encode());
    } catch (const Error& error) {
      if (error.kind == ErrorClass::transient) throw;
      note("fworker", fmt::format("dropped a chunk, whose reply cannot be sent: {}", error.what()));
      return false;
    }
  }

  Shop& shop_;
  queue::Requests& requests_;
  const Request& request_;
  Reply reply_;
  Alarm cancel_;
  Clock::time_point kept_ = Clock::now();
};

// Returns false if the message is to go back.
bool handle(Shop& shop, queue::Requests& requests, const std::string& message) {
  if (shop.is_stopping) return false;
  // Removing such messages could empty a queue that was named by mistake.
  if (!is_ours(message)) {
    fail(ErrorClass::system,
         "the queue {} has a message that is not from this release of fremote; it stays there, "
         "so take it out or use another queue",
         shop.broker->describe());
  }
  Request request;
  try {
    request = Request::decode(message);
  } catch (const Error&) {
    note("fworker", "dropped a damaged message");
    return true;
  }
  return Attempt(shop, requests, request).run();
}

// A message that cannot be settled comes again.
void settle(queue::Requests& requests, bool is_done) {
  try {
    is_done ? requests.remove() : requests.give_back();
  } catch (const Error& error) {
    note("fworker", fmt::format("a chunk may be run again: {}", error.what()));
  }
}

void serve_one(Shop& shop, queue::Requests& requests) {
  const std::optional<std::string> message = requests.take(shop.stop);
  if (shop.is_cut_off.exchange(false)) note("fworker", "the broker is back");
  if (!message) return;
  try {
    settle(requests, handle(shop, requests, *message));
  } catch (...) {
    settle(requests, false);
    throw;
  }
}

void serve_until_stopped(Shop& shop) {
  const std::unique_ptr<queue::Requests> requests = shop.broker->open_requests();
  for (std::chrono::milliseconds pause = 0s; !shop.is_stopping;) {
    try {
      queue::pause_for(pause, shop.stop);
      serve_one(shop, *requests);
      pause = 0s;
    } catch (const Cancelled&) {
      return;
    } catch (const std::exception&) {
      if (const Error error = current_error(); error.kind != ErrorClass::transient) {
        shop.begin_stopping();
        throw;
      } else if (!shop.is_cut_off.exchange(true)) {
        note("fworker", fmt::format("{}; trying again", error.what()));
      }
      pause = std::clamp<std::chrono::milliseconds>(2 * pause, 100ms, 3s);
    }
  }
}

}  // namespace

void serve(const QueueOptions& options, const std::string& pipeline, size_t jobs, Budget budget) {
  // The queue first: if the two were swapped, a message about the pipeline would show the password.
  Shop shop = {.broker = queue::make_broker(options.address, options.certificates, shop.abandon),
               .pipeline = {pipeline, jobs, budget}};
  const TerminationWatch termination([&, first = Deadline()](int /*number*/) mutable {
    // `timeout` and others send one signal twice: to the process, and to its group.
    if (!first) first = Clock::now();
    if (Clock::now() > *first + 200ms) shop.abandon.raise();
    shop.begin_stopping();
  });
  try {
    shop.broker->open(options.create);
  } catch (const Cancelled&) {
    return;
  }
  in_parallel(jobs, [&](size_t /*which*/) { serve_until_stopped(shop); });
}

}  // namespace filter::remote
