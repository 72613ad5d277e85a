#include "tools/services/queue/amqp_address.hpp"

#include <cstdlib>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"
#include "tools/services/url.hpp"

namespace filter::queue {
namespace {

// A name has at most 255 bytes, and the reply queue's is longer than this one.
constexpr size_t longest_name = 200;

std::string unescaped(const std::string& text) {
  int size = 0;
  const std::unique_ptr<char, decltype(&curl_free)> plain(curl_easy_unescape(nullptr, text.c_str(), 0, &size),
                                                          curl_free);
  if (!plain) throw std::bad_alloc();
  return {plain.get(), static_cast<size_t>(size)};
}

}  // namespace

AmqpAddress::AmqpAddress(const std::string& url, std::optional<std::string> certificates)
    : certificates(std::move(certificates)) {
  const Url parts(url);
  const std::string path = parts.part(CURLUPART_PATH);
  const std::vector<std::string> names = split(path, '/');
  // With a bare / ? or # in the password, part of it would be taken for the host, and be printed.
  if (!parts.is_valid() || path.find('@') != std::string::npos ||
      url.find_first_of("?#") != std::string::npos || names.size() < 2 || names.size() > 3 ||
      names[1].empty() || names.back().empty() || names.back().size() > longest_name) {
    fail_usage(
        "the queue must be amqp[s]://[USER[:PASSWORD]@]HOST[:PORT]/[VHOST/]NAME, with %XX for any / @ ? # in "
        "its parts, and a name of at most {} bytes",
        longest_name);
  }
  uses_tls = parts.part(CURLUPART_SCHEME) == "amqps";
  if (this->certificates && !uses_tls) fail_usage("--cacert needs amqps://, as amqp:// has no TLS");
  host = parts.part(CURLUPART_HOST);
  const std::string given_port = parts.part(CURLUPART_PORT);
  port = !given_port.empty() ? std::stoi(given_port) : uses_tls ? 5671 : 5672;
  server = fmt::format("{}:{}", printable(host), port);
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  virtual_host = names.size() == 3 ? unescaped(names[1]) : "/";
  queue = unescaped(names.back());

  user = unescaped(parts.part(CURLUPART_USER));
  password = unescaped(parts.part(CURLUPART_PASSWORD));
  if (const char* const setting = std::getenv(amqp_password_variable); password.empty() && setting != nullptr)
    password = setting;
  if (user.empty()) user = "guest";
  if (password.empty() && user == "guest") password = "guest";
}

}  // namespace filter::queue
