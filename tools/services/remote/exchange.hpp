#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "tools/services/queue/broker.hpp"
#include "tools/services/remote/messages.hpp"

namespace filter::remote {

// Turns a broker's messages, which may be late, doubled or lost, into one answer for each request.
//
// A worker says when it takes a request, and again at every pulse. A request of which nothing is heard for a
// third of the timeout is sent again, unless it may just be waiting for its turn in the queue. Then it is
// only sent again if the workers have fallen silent too, as the backlog may be that of other runs.
class Exchange {
 public:
  // It connects at once. `cancel` is the broker's.
  Exchange(queue::Broker& broker, const Alarm& cancel, const std::optional<std::string>& reply_queue,
           std::chrono::seconds timeout);
  ~Exchange() { close(); }

  // Of a request's message, without its records.
  size_t overhead(const ChunkTerms& terms);

  // Any number of threads may call it. It sends after `delay`, and returns an encoded Answer, or nothing if
  // worker after worker has taken the request and died. Throws if none is heard from within the timeout.
  std::optional<std::string> ask(std::string_view records, const ChunkTerms& terms,
                                 std::chrono::milliseconds delay);

  // Lets go of the reply queue, after which no answer comes. Any thread may call these two.
  void close();
  // Also makes ask() throw.
  void cancel();

 private:
  struct Question {
    std::optional<uint64_t> epoch;  // of the reply queue when it was sent; nothing if it must be sent
    bool is_sent = false;
    Clock::time_point heard;                                       // or sent
    std::map<uint64_t, std::map<uint32_t, std::string>> attempts;  // with the parts that have come
    size_t bytes = 0;
    std::optional<std::string> answer;
  };

  Request request(uint64_t number, std::string_view records, const ChunkTerms& terms) const;
  bool send(const Request& request);
  void give_up(const Error& why);
  void listen();
  void take(std::string_view message);
  void find_lost();
  void check_silence();

  queue::Broker& broker_;
  const Alarm& cancel_;
  std::chrono::milliseconds timeout_;
  std::chrono::milliseconds pulse_;
  uint64_t run_;
  std::unique_ptr<queue::Replies> replies_;  // the listener's own
  Clock::time_point next_search_;            // likewise
  std::thread listener_;
  std::once_flag closed_;

  std::mutex mutex_;  // guards all below
  std::condition_variable changed_;
  queue::Replies::Address address_;
  std::map<uint64_t, Question> questions_;
  uint64_t asked_ = 0;
  bool has_heard_ = false;
  Clock::time_point heard_;
  std::optional<Error> outage_;
  std::optional<Error> failure_;
};

}  // namespace filter::remote
