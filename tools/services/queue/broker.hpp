#pragma once

// All that fremote and fworker ask of a message broker. Messages arrive at least once, in any order, unless
// the broker loses them.
//
// Every call takes a bounded time. It throws class transient for an outage, after which it may be called
// again, and class system for what will not mend itself.

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/base/error.hpp"
#include "libfilter/io/descriptor.hpp"

namespace filter::queue {

// A worker's end of the queue. It holds one message at a time, which goes to another worker if this one dies.
// One thread at a time.
class Requests {
 public:
  virtual ~Requests() = default;

  // Waits some seconds for a message. Raising `stop` throws Cancelled.
  virtual std::optional<std::string> take(const Alarm& stop) = 0;
  // Keeps the message from the others for at least this much longer.
  virtual void keep(std::chrono::seconds lease) = 0;
  virtual void remove() = 0;
  virtual void give_back() = 0;
};

// A manager's reply queue. One thread at a time.
class Replies {
 public:
  struct Address {
    std::string name;
    size_t most_bytes = 0;  // in a message
    uint64_t epoch = 0;     // grows whenever replies may have been lost
  };

  virtual ~Replies() = default;

  virtual const Address& address() const = 0;
  // Takes messages off the queue for good.
  virtual std::vector<std::string> receive(std::chrono::seconds patience) = 0;
  // Whether messages are waiting for a worker in the request queue.
  virtual bool has_backlog() = 0;
};

// The request queue, and the broker that it is on. It must outlive the ends that it opens.
class Broker {
 public:
  virtual ~Broker() = default;

  // Of the request queue, and in messages. Neither holds a password.
  virtual const std::string& name() const = 0;
  virtual std::string describe() const = 0;

  // Called first. Finds the request queue, and returns the most bytes that a message to it may have.
  virtual size_t open(bool create) = 0;

  virtual std::unique_ptr<Requests> open_requests() = 0;
  // Without a name, a new queue that is deleted with the object.
  virtual std::unique_ptr<Replies> open_replies(const std::optional<std::string>& name) = 0;

  // Returns once the broker has the message, or false if there is no such queue. Any thread may call it.
  virtual bool send(const std::string& queue, std::string_view message) = 0;

  [[noreturn]] void fail_missing() const;
};

// From amqp://, amqps:// or sqs://. It checks the address and connects to nothing yet. `cancel` must outlive
// it; once that is raised, calls that would wait throw Cancelled.
std::unique_ptr<Broker> make_broker(const std::string& address,
                                    const std::optional<std::string>& certificates, const Alarm& cancel);

// Throws Cancelled if `cancel` is raised first.
inline void pause_for(std::chrono::milliseconds time, const Alarm& cancel) {
  cancel.await_input(-1, Clock::now() + time);
}

}  // namespace filter::queue
