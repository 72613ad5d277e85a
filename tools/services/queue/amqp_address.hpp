#pragma once

#include <optional>
#include <string>

namespace filter::queue {

inline constexpr const char* amqp_password_variable = "SLUICE_AMQP_PASSWORD";

// amqp[s]://[USER[:PASSWORD]@]HOST[:PORT]/[VHOST/]NAME
struct AmqpAddress {
  // Throws a usage error, which does not repeat the URL.
  AmqpAddress(const std::string& url, std::optional<std::string> certificates);

  bool uses_tls = false;
  std::string host;  // without brackets
  int port = 0;
  std::string server;  // HOST:PORT
  std::string user;
  std::string password;
  std::string virtual_host;
  std::string queue;
  std::optional<std::string> certificates;
};

}  // namespace filter::queue
