#include "tools/services/mail/smtp.hpp"

#include <cstdlib>

#include "libfilter/base/unicode.hpp"
#include "tools/services/url.hpp"

namespace filter::mail {
namespace {

constexpr const char* password_variable = "SLUICE_SMTP_PASSWORD";

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

struct Address {
  std::string scheme;
  std::string user;
  std::string host;
  std::string port;
};

// No message repeats the URL, as it may hold a password.
Address parse_url(const std::string& text) {
  const Url url(text);
  Address parts = {url.part(CURLUPART_SCHEME), url.part(CURLUPART_USER, CURLU_URLDECODE),
                   url.part(CURLUPART_HOST), url.part(CURLUPART_PORT, CURLU_DEFAULT_PORT)};
  if (!url.is_valid() || (parts.scheme != "smtp" && parts.scheme != "smtps") ||
      !url.part(CURLUPART_PASSWORD).empty() || (parts.user.empty() && text.find('@') != std::string::npos)) {
    fail_usage("--smtp takes smtp://HOST[:PORT] or smtps://HOST[:PORT]; a password goes in {} or ~/.netrc",
               password_variable);
  }
  return parts;
}

size_t read_message(char* into, size_t size, size_t count, void* unsent) {
  auto& rest = *static_cast<std::string_view*>(unsent);
  const size_t copied = rest.copy(into, size * count);
  rest.remove_prefix(copied);
  return copied;
}

size_t keep_refusal(char* line, size_t size, size_t count, void* refusal) {
  const std::string_view reply(line, size * count);
  auto& kept = *static_cast<std::string*>(refusal);
  if (kept.empty() && (reply.starts_with('4') || reply.starts_with('5')))
    kept = printable(reply.substr(0, std::min<size_t>(reply.find_first_of("\r\n"), 300)));
  return reply.size();
}

}  // namespace

template <typename Setting>
void Server::set(CURLoption option, Setting setting) {
  if (const CURLcode code = curl_easy_setopt(handle_.get(), option, setting); code != CURLE_OK)
    fail(ErrorClass::system, "libcurl cannot be set up to send mail: {}", curl_easy_strerror(code));
}

Server::Server(const ServerOptions& options) {
  const Address url = parse_url(options.url);
  const std::string user = options.user.value_or(url.user);
  const char* const password = std::getenv(password_variable);
  const bool has_password = password != nullptr && *password != '\0';
  if (options.without_tls && (!user.empty() || url.scheme == "smtps"))
    fail_usage("--no-tls goes with neither smtps:// nor a user, whose password anyone on the way could read");
  name_ = fmt::format("{}:{}", url.host, url.port);
  may_give_up_tls_ =
      user.empty() && (url.host == "localhost" || url.host == "127.0.0.1" || url.host == "[::1]");

  // Only a user in the URL is looked up in .netrc.
  const CurlText login(curl_easy_escape(handle_.get(), user.c_str(), 0), curl_free);
  if (!login) throw std::bad_alloc();
  set(CURLOPT_URL,
      fmt::format("{}://{}{}{}", url.scheme, login.get(), user.empty() ? "" : "@", name_).c_str());
  set(CURLOPT_PROXY, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, 30L);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, 300L);
  // As RFC 5321 asks for the end of a mail. libcurl would give up after a minute or two, on one that is
  // delivered.
  set(CURLOPT_SERVER_RESPONSE_TIMEOUT, 600L);
  set(CURLOPT_ERRORBUFFER, error_.data());
  set(CURLOPT_UPLOAD, 1L);
  set(CURLOPT_READFUNCTION, read_message);
  set(CURLOPT_READDATA, &unsent_);
  set(CURLOPT_HEADERFUNCTION, keep_refusal);
  set(CURLOPT_HEADERDATA, &refusal_);
  if (options.without_tls) return;

  set(CURLOPT_USE_SSL, long{CURLUSESSL_ALL});
  if (options.certificates) {
    set(CURLOPT_CAINFO, options.certificates->c_str());
    set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  }
  if (!user.empty() && has_password) {
    set(CURLOPT_USERNAME, user.c_str());
    set(CURLOPT_PASSWORD, password);
  } else {
    set(CURLOPT_NETRC, long{CURL_NETRC_OPTIONAL});
  }
}

std::optional<Error> Server::send(const Message& message) {
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> recipients(nullptr, curl_slist_free_all);
  std::string addresses;
  for (const Mailbox& mailbox : message.to) {
    recipients.reset(curl_slist_append(recipients.release(), fmt::format("<{}>", mailbox.address).c_str()));
    if (!recipients) throw std::bad_alloc();
    addresses += (addresses.empty() ? "" : ", ") + mailbox.address;
  }
  const std::string text = compose(message);
  set(CURLOPT_MAIL_FROM, fmt::format("<{}>", message.from.address).c_str());
  set(CURLOPT_MAIL_RCPT, recipients.get());
  set(CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(text.size()));

  CURLcode code = transfer(text);
  if (code == CURLE_USE_SSL_FAILED && may_give_up_tls_) {
    give_up_tls();
    code = transfer(text);
  }
  // A server may end a session that is idle or has sent its share, and libcurl does not repeat an upload.
  const bool has_hung_up = is_broken(code) || refusal_.starts_with("421");
  if (is_in_session_ && has_hung_up && unsent_.size() == text.size()) code = transfer(text);
  is_in_session_ = code == CURLE_OK;
  if (code == CURLE_OK) return std::nullopt;

  // 421 closes the connection, 530 asks for a login, and 552 may answer the size that is told with the
  // sender.
  const bool about_message =
      std::string_view(error_.data()).starts_with("RCPT") || unsent_.empty() || refusal_.starts_with("552");
  if (!about_message || refusal_.empty() || refusal_.starts_with("421") || refusal_.starts_with("530"))
    fail_transfer(code);
  return Error(refusal_.starts_with('4') ? ErrorClass::transient : ErrorClass::constraint,
               fmt::format("{} refused the mail to {}: {}", name_, addresses, refusal_));
}

void Server::give_up_tls() {
  may_give_up_tls_ = false;
  set(CURLOPT_USE_SSL, long{CURLUSESSL_NONE});
  set(CURLOPT_NETRC, long{CURL_NETRC_IGNORED});
  // The handle remembers what it found in .netrc.
  set(CURLOPT_USERNAME, static_cast<const char*>(nullptr));
  set(CURLOPT_PASSWORD, static_cast<const char*>(nullptr));
}

CURLcode Server::transfer(std::string_view text) {
  unsent_ = text;
  refusal_.clear();
  return curl_easy_perform(handle_.get());
}

// libcurl has the same codes for a refusal.
bool Server::is_broken(CURLcode code) const {
  return (code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR) && refusal_.empty();
}

void Server::fail_transfer(CURLcode code) const {
  std::string remedy;
  if (code == CURLE_LOGIN_DENIED || refusal_.starts_with("530")) {
    remedy = fmt::format("; give --user, and its password in {} or ~/.netrc", password_variable);
  } else if (code == CURLE_PEER_FAILED_VERIFICATION) {
    remedy = "; if its certificate is your own, give --cacert FILE";
  } else if (code == CURLE_USE_SSL_FAILED) {
    remedy = "; --no-tls sends in the clear, without a login";
  }
  const bool passing = code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_CONNECT ||
                       is_broken(code) || code == CURLE_OPERATION_TIMEDOUT || refusal_.starts_with('4');
  fail(passing ? ErrorClass::transient : ErrorClass::system, "cannot send through {}: {}{}", name_,
       !refusal_.empty() ? refusal_ : printable(error_[0] != '\0' ? error_.data() : curl_easy_strerror(code)),
       remedy);
}

}  // namespace filter::mail
