#include <functional>
#include <mutex>

#include "libfilter/base/random.hpp"
#include "libfilter/base/unicode.hpp"
#include "tools/services/queue/amqp_connection.hpp"
#include "tools/services/queue/transports.hpp"

namespace filter::queue {
namespace {

using namespace std::chrono_literals;

// A broker does not tell its limit, which is 16 MiB unless it is set otherwise.
constexpr size_t most_bytes = 4 << 20;

// A connection that is made when it is needed, and again after it has failed.
class Line {
 public:
  using Setup = std::function<void(AmqpConnection&)>;

  Line(
      const AmqpAddress& address, AmqpConnection::Use use, Setup setup = [](AmqpConnection&) {})
      : address_(address), use_(use), setup_(std::move(setup)) {}

  bool is_up() const { return connection_.has_value(); }
  void connect() {
    use([](AmqpConnection&) {});
  }

  template <typename Action>
  auto use(Action action) -> std::invoke_result_t<Action, AmqpConnection&> {
    try {
      if (!connection_) setup_(connection_.emplace(address_, use_));
      return action(*connection_);
    } catch (const Error&) {
      connection_.reset();
      throw;
    }
  }

 private:
  const AmqpAddress& address_;
  AmqpConnection::Use use_;
  Setup setup_;
  std::optional<AmqpConnection> connection_;
};

// When its connection fails, the broker takes the message back.
class AmqpRequests final : public Requests {
 public:
  AmqpRequests(const Broker& broker, const AmqpAddress& address, const Alarm& cancel)
      : cancel_(cancel),
        line_(address, AmqpConnection::Use::consuming, [&broker](AmqpConnection& connection) {
          if (!connection.count(broker.name())) broker.fail_missing();
          connection.consume(broker.name(), true);
        }) {}

  std::optional<std::string> take(const Alarm& stop) override {
    auto delivery = line_.use([&](AmqpConnection& connection) { return connection.receive(5s, stop); });
    if (!delivery) return std::nullopt;
    tag_ = delivery->tag;
    return std::move(delivery->body);
  }

  // No message can come, but heartbeats do.
  void keep(std::chrono::seconds /*lease*/) override {
    if (line_.is_up()) line_.use([&](AmqpConnection& connection) { connection.receive(0s, cancel_); });
  }
  void remove() override { settle(true); }
  void give_back() override { settle(false); }

 private:
  void settle(bool is_done) {
    if (line_.is_up()) line_.use([&](AmqpConnection& connection) { connection.settle(tag_, is_done); });
  }

  const Alarm& cancel_;
  Line line_;
  uint64_t tag_ = 0;
};

class AmqpReplies final : public Replies {
 public:
  AmqpReplies(const Broker& broker, const AmqpAddress& address, std::optional<std::string> name,
              const Alarm& cancel)
      : broker_(broker),
        given_name_(std::move(name)),
        cancel_(cancel),
        line_(address, AmqpConnection::Use::consuming,
              [this](AmqpConnection& connection) { listen(connection); }) {
    line_.connect();
  }

  const Address& address() const override { return address_; }

  std::vector<std::string> receive(std::chrono::seconds patience) override {
    std::vector<std::string> messages;
    // A new connection is news in itself.
    if (!line_.is_up()) patience = 0s;
    if (auto delivery = line_.use([&](auto& connection) { return connection.receive(patience, cancel_); }))
      messages.push_back(std::move(delivery->body));
    return messages;
  }

  bool has_backlog() override {
    return line_.use([&](AmqpConnection& connection) {
      const std::optional<uint32_t> count = connection.count(broker_.name());
      if (!count) broker_.fail_missing();
      return *count > 0;
    });
  }

 private:
  // A private queue has a new name each time, as the broker may not yet know that the old connection is dead.
  void listen(AmqpConnection& connection) {
    const std::string name = given_name_.value_or(fmt::format("{}-reply-{}", broker_.name(), random_name()));
    if (!given_name_) {
      connection.declare(name, true);
    } else if (name.size() > UINT8_MAX || !connection.count(name)) {
      fail(ErrorClass::system, "there is no queue {} for the replies", in_quotes(name));
    }
    connection.consume(name, false);
    address_ = {name, most_bytes, address_.epoch + 1};
  }

  const Broker& broker_;
  std::optional<std::string> given_name_;
  const Alarm& cancel_;
  Address address_;
  Line line_;
};

// Publishing has a connection of its own, which the broker may slow down without holding up the consumers.
class Amqp final : public Broker {
 public:
  Amqp(AmqpAddress address, const Alarm& cancel) : address_(std::move(address)), cancel_(cancel) {}

  const std::string& name() const override { return address_.queue; }
  std::string describe() const override {
    return fmt::format("{} at {}", in_quotes(name()), address_.server);
  }

  size_t open(bool create) override {
    publisher_.use([&](AmqpConnection& connection) {
      if (connection.count(name())) return;
      if (!create) fail_missing();
      connection.declare(name(), false);
    });
    return most_bytes;
  }

  std::unique_ptr<Requests> open_requests() override {
    return std::make_unique<AmqpRequests>(*this, address_, cancel_);
  }
  std::unique_ptr<Replies> open_replies(const std::optional<std::string>& name) override {
    return std::make_unique<AmqpReplies>(*this, address_, name, cancel_);
  }

  bool send(const std::string& queue, std::string_view message) override {
    if (queue.size() > UINT8_MAX) return false;
    const auto publish = [&](AmqpConnection& connection) {
      return connection.publish(queue, message, cancel_);
    };
    const std::lock_guard lock(mutex_);
    // The connection may have died long ago, while it was idle.
    for (bool may_be_stale = publisher_.is_up();; may_be_stale = false) {
      pause_for(0s, cancel_);
      try {
        return publisher_.use(publish);
      } catch (const Error& error) {
        if (!may_be_stale || error.kind != ErrorClass::transient) throw;
      }
    }
  }

 private:
  AmqpAddress address_;
  const Alarm& cancel_;
  std::mutex mutex_;
  Line publisher_{address_, AmqpConnection::Use::publishing};
};

}  // namespace

std::unique_ptr<Broker> make_amqp(const std::string& url, const std::optional<std::string>& certificates,
                                  const Alarm& cancel) {
  return std::make_unique<Amqp>(AmqpAddress(url, certificates), cancel);
}

}  // namespace filter::queue
