#pragma once

#include "tools/services/queue/broker.hpp"

namespace filter::queue {

std::unique_ptr<Broker> make_amqp(const std::string& url, const std::optional<std::string>& certificates,
                                  const Alarm& cancel);
std::unique_ptr<Broker> make_sqs(const std::string& name, const std::optional<std::string>& certificates,
                                 const Alarm& cancel);

}  // namespace filter::queue
