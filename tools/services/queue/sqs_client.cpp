#include "tools/services/queue/sqs_client.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <array>

#include "libfilter/base/unicode.hpp"
#include "tools/services/queue/broker.hpp"
#include "tools/services/queue/sqs_json.hpp"

namespace filter::queue {
namespace {

// Ten messages of 1 MiB, with room for escapes.
constexpr size_t largest_answer = 32 << 20;

struct Answer {
  long status = 0;  // 0 if the connection broke, and then the body is libcurl's reason
  std::string body;
};

size_t append_answer(char* bytes, size_t size, size_t count, void* body) {
  auto& text = *static_cast<std::string*>(body);
  return text.append(bytes, size * count).size() > largest_answer ? 0 : size * count;
}

// As in {"__type": "com.amazonaws.sqs#QueueDoesNotExist"}. A refusal of the signature may be XML.
std::string error_code(const std::string& body) {
  const std::string type = json_text(body, "__type");
  const size_t tag = body.find("<Code>");
  if (!type.empty() || tag == std::string::npos) return type.substr(type.rfind('#') + 1);
  const std::string_view rest = std::string_view(body).substr(tag + std::string_view("<Code>").size());
  return std::string(rest.substr(0, rest.find('<')));
}

bool mentions(std::string_view code, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return code.find(word) != code.npos; });
}

}  // namespace

class SqsClient::Session {
 public:
  explicit Session(const AwsEndpoint& endpoint) : endpoint_(endpoint) {
    if (!easy_ || !multi_) throw std::bad_alloc();
    set(CURLOPT_URL, endpoint.url.c_str());
    set(CURLOPT_AWS_SIGV4, fmt::format("aws:amz:{}:sqs", endpoint.region).c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, 15L);
    // A receive is silent for up to 20 seconds.
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, 40L);
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_WRITEFUNCTION, append_answer);
    if (!endpoint.certificates) return;
    set(CURLOPT_CAINFO, endpoint.certificates->c_str());
    set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  }
  ~Session() { curl_multi_remove_handle(multi_.get(), easy_.get()); }

  Answer post(std::string_view action, const std::string& request, const Alarm& cancel) {
    const AwsCredentials credentials = read_aws_credentials();
    set(CURLOPT_USERNAME, credentials.key_id.c_str());
    set(CURLOPT_PASSWORD, credentials.secret.c_str());
    headers_.reset();
    add_header("Content-Type: application/x-amz-json-1.0");
    add_header(fmt::format("X-Amz-Target: AmazonSQS.{}", action));
    if (!credentials.token.empty()) add_header("X-Amz-Security-Token: " + credentials.token);
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.size()));
    set(CURLOPT_POSTFIELDS, request.c_str());
    Answer answer;
    set(CURLOPT_WRITEDATA, &answer.body);

    if (const CURLcode code = transfer(cancel); code != CURLE_OK) {
      const std::string reason = printable(error_[0] != '\0' ? error_.data() : curl_easy_strerror(code));
      if (code == CURLE_GOT_NOTHING || code == CURLE_PARTIAL_FILE || code == CURLE_SEND_ERROR ||
          code == CURLE_RECV_ERROR)
        return {0, reason};
      const bool distrusts = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
      fail(distrusts ? ErrorClass::system : ErrorClass::transient, "cannot use SQS at {}: {}{}",
           endpoint_.host, reason, distrusts ? "; if its certificate is your own, give --cacert FILE" : "");
    }
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &answer.status);
    return answer;
  }

 private:
  template <typename Setting>
  void set(CURLoption option, Setting setting) {
    if (const CURLcode code = curl_easy_setopt(easy_.get(), option, setting); code != CURLE_OK)
      fail(ErrorClass::system, "libcurl cannot be set up for SQS: {}", curl_easy_strerror(code));
  }

  void add_header(const std::string& line) {
    headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
    if (!headers_) throw std::bad_alloc();
  }

  // Not curl_easy_perform(), which cannot be woken.
  CURLcode transfer(const Alarm& cancel) {
    curl_multi_add_handle(multi_.get(), easy_.get());
    for (int running = 0; curl_multi_perform(multi_.get(), &running) == CURLM_OK && running > 0;) {
      curl_waitfd alarm = {cancel.descriptor(), CURL_WAIT_POLLIN, 0};
      curl_multi_poll(multi_.get(), &alarm, 1, 1000, nullptr);
      if (alarm.revents != 0) throw Cancelled();
    }
    int left = 0;
    const CURLMsg* const done = curl_multi_info_read(multi_.get(), &left);
    const CURLcode code = done == nullptr ? CURLE_FAILED_INIT : done->data.result;
    curl_multi_remove_handle(multi_.get(), easy_.get());
    return code;
  }

  const AwsEndpoint& endpoint_;
  std::array<char, CURL_ERROR_SIZE> error_ = {};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
};

SqsClient::SqsClient(AwsEndpoint endpoint) : endpoint_(std::move(endpoint)) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
}

SqsClient::~SqsClient() = default;

std::optional<std::string> SqsClient::call(std::string_view action, const std::string& request,
                                           const Alarm& cancel) {
  for (auto delay = std::chrono::milliseconds(100);; delay *= 3) {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(std::make_unique<Session>(endpoint_));
    std::unique_ptr<Session> session = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();
    Answer answer = session->post(action, request, cancel);
    lock.lock();
    idle_.push_back(std::move(session));
    lock.unlock();
    if (answer.status == 200) return std::move(answer.body);

    const std::string code = printable(error_code(answer.body).substr(0, 100));
    if (mentions(code, {"QueueDoesNotExist", "NonExistentQueue"})) return std::nullopt;
    const bool passes = answer.status == 0 || answer.status == 408 || answer.status == 429 ||
                        answer.status >= 500 || mentions(code, {"Throttl", "OverLimit", "RequestTimeout"});
    if (passes && delay < std::chrono::seconds(1)) {
      pause_for(delay, cancel);
      continue;
    }
    if (answer.status == 0) fail(ErrorClass::transient, "cannot use SQS at {}: {}", host(), answer.body);
    // The message about a bad signature quotes the request, with its session token.
    if (mentions(code, {"Signature", "Token", "UnrecognizedClient", "AuthFailure", "InvalidSecurity"})) {
      fail(ErrorClass::system,
           "SQS at {} refused the credentials ({}); check AWS_ACCESS_KEY_ID and "
           "AWS_SECRET_ACCESS_KEY, or the profile, and this machine's clock",
           host(), code);
    }
    const std::string message = json_text(answer.body, "message") + json_text(answer.body, "Message");
    fail(passes ? ErrorClass::transient : ErrorClass::system, "SQS at {} refused {}: {}{}{}", host(), action,
         code.empty() ? fmt::format("HTTP status {}", answer.status) : code, message.empty() ? "" : ": ",
         printable(message.substr(0, std::min<size_t>(message.find('\n'), 400))));
  }
}

}  // namespace filter::queue
