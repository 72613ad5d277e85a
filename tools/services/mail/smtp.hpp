#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "libfilter/base/error.hpp"
#include "tools/services/mail/message.hpp"

namespace filter::mail {

struct ServerOptions {
  std::string url;  // smtp://[USER@]HOST[:PORT] or smtps://...
  std::optional<std::string> user;
  std::optional<std::string> certificates;  // a file of those to trust, in place of the system's
  bool without_tls = false;
};

// Sends mail over one connection, which it opens whenever needed. A password travels only inside TLS.
class Server {
 public:
  explicit Server(const ServerOptions& options);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() = default;

  // To all of its recipients or none. Returns the error if the server will not have this message, and
  // throws for a failure that any other would meet too.
  std::optional<Error> send(const Message& message);

 private:
  template <typename Setting>
  void set(CURLoption option, Setting setting);
  void give_up_tls();
  CURLcode transfer(std::string_view text);
  bool is_broken(CURLcode code) const;
  [[noreturn]] void fail_transfer(CURLcode code) const;

  std::string name_;  // host and port
  bool may_give_up_tls_ = false;
  bool is_in_session_ = false;  // the latest mail has left its connection open
  std::string_view unsent_;
  std::string refusal_;  // the server's first reply of that kind in the latest transfer
  std::array<char, CURL_ERROR_SIZE> error_{};
  // Last, because closing the connection still calls back.
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace filter::mail
