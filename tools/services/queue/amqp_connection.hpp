#pragma once

#if __has_include(<rabbitmq-c/amqp.h>)
#include <rabbitmq-c/amqp.h>
#else
#include <amqp.h>
#endif

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "libfilter/io/descriptor.hpp"
#include "tools/services/queue/amqp_address.hpp"

namespace filter::queue {

// One connection with one channel, for one thread at a time. It is of no more use once it has thrown an
// Error.
class AmqpConnection {
 public:
  // The library answers heartbeats only while it is being called, so one that may lie idle has none.
  enum class Use : uint8_t { publishing, consuming };

  struct Delivery {
    std::string body;
    uint64_t tag;
  };

  AmqpConnection(const AmqpAddress& address, Use use);
  AmqpConnection(const AmqpConnection&) = delete;
  AmqpConnection& operator=(const AmqpConnection&) = delete;
  ~AmqpConnection();

  // The messages that wait in a queue, or nothing if there is no such queue.
  std::optional<uint32_t> count(const std::string& queue);
  // A private queue goes with this connection; any other survives a restart of the broker.
  void declare(const std::string& queue, bool is_private);

  // Waits for the broker to confirm it. Returns false if there is no such queue.
  bool publish(const std::string& queue, std::string_view body, const Alarm& cancel);

  // With `held`, messages come one at a time and each waits for settle().
  void consume(const std::string& queue, bool held);
  std::optional<Delivery> receive(std::chrono::seconds patience, const Alarm& cancel);
  void settle(uint64_t tag, bool is_done);

 private:
  void open_socket();
  void open_channel();
  void log_in();
  std::optional<amqp_frame_t> next_frame(Clock::time_point deadline, const Alarm& cancel);
  void check(int status);
  void check(amqp_rpc_reply_t reply);
  void check(const amqp_method_t& method);
  [[noreturn]] void fail_outage(std::string_view reason);

  const AmqpAddress& address_;
  Use use_;
  std::unique_ptr<amqp_connection_state_t_, decltype(&amqp_destroy_connection)> state_;
  bool is_sound_ = false;
};

}  // namespace filter::queue
