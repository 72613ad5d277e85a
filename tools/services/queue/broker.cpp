#include "tools/services/queue/broker.hpp"

#include "tools/services/queue/transports.hpp"

namespace filter::queue {

void Broker::fail_missing() const {
  fail(ErrorClass::system, "there is no queue {}; check the name, or give --create", describe());
}

std::unique_ptr<Broker> make_broker(const std::string& address,
                                    const std::optional<std::string>& certificates, const Alarm& cancel) {
  constexpr std::string_view sqs = "sqs://";
  if (address.starts_with(sqs)) return make_sqs(address.substr(sqs.size()), certificates, cancel);
  if (address.starts_with("amqp://") || address.starts_with("amqps://"))
    return make_amqp(address, certificates, cancel);
  // The address is not repeated, as it may hold a password.
  fail_usage("a queue is amqp://HOST/NAME, amqps://HOST/NAME or sqs://NAME");
}

}  // namespace filter::queue
