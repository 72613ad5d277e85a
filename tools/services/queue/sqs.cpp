#include <nettle/base64.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "libfilter/base/random.hpp"
#include "tools/services/queue/sqs_client.hpp"
#include "tools/services/queue/sqs_json.hpp"
#include "tools/services/queue/transports.hpp"

namespace filter::queue {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view fifo_suffix = ".fifo";

std::string_view stem_of(std::string_view name) {
  return name.substr(0, name.size() - (name.ends_with(fifo_suffix) ? fifo_suffix.size() : 0));
}

bool is_queue_name(std::string_view name) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; };
  return name.size() <= 80 && !stem_of(name).empty() && std::ranges::all_of(stem_of(name), fits);
}

// A body is text.
std::string to_base64(std::string_view bytes) {
  std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
  base64_encode_raw(text.data(), bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
  return text;
}

// Empty if it is something else.
std::string body_of(std::string_view message) {
  const std::string text = json_text(message, "Body");
  std::string bytes(BASE64_DECODE_LENGTH(text.size()), '\0');
  size_t size = bytes.size();
  base64_decode_ctx decoder;
  base64_decode_init(&decoder);
  const int good = base64_decode_update(&decoder, &size, reinterpret_cast<uint8_t*>(bytes.data()),
                                        text.size(), text.data());
  bytes.resize(good != 0 ? size : 0);
  return bytes;
}

std::string receipt_of(std::string_view message) {
  return R"("ReceiptHandle":)" + json_string(json_text(message, "ReceiptHandle"));
}

class Sqs final : public Broker {
 public:
  Sqs(std::string name, AwsEndpoint endpoint, const Alarm& cancel)
      : name_(std::move(name)), client_(std::move(endpoint)), cancel_(cancel) {}

  const std::string& name() const override { return name_; }
  std::string describe() const override { return fmt::format("{} at {}", in_quotes(name_), client_.host()); }

  size_t open(bool create) override {
    if (create && !url_of(name_, cancel_)) make_queue(name_);
    return most_bytes(name_);
  }

  std::unique_ptr<Requests> open_requests() override;
  std::unique_ptr<Replies> open_replies(const std::optional<std::string>& name) override;

  // A FIFO queue serves one group at a time, and drops what repeats an id. So each message has its own of
  // both.
  bool send(const std::string& queue, std::string_view message) override {
    std::string members = fmt::format(R"("MessageBody":"{}")", to_base64(message));
    if (queue.ends_with(fifo_suffix))
      members += fmt::format(R"(,"MessageGroupId":"{0}","MessageDeduplicationId":"{0}")", random_name());
    return try_call("SendMessage", queue, members, cancel_).has_value();
  }

  std::string call(std::string_view action, const std::string& queue, std::string_view members,
                   const Alarm& cancel) {
    if (std::optional<std::string> answer = try_call(action, queue, members, cancel))
      return std::move(*answer);
    if (queue == name_) fail_missing();
    fail(ErrorClass::system, "there is no queue {} for the replies", in_quotes(queue));
  }
  std::string call(std::string_view action, const std::string& queue, std::string_view members) {
    return call(action, queue, members, cancel_);
  }

  std::vector<std::string> receive(const std::string& queue, int count, std::chrono::seconds patience,
                                   const Alarm& cancel) {
    const std::string members = fmt::format(
        R"("MaxNumberOfMessages":{},"WaitTimeSeconds":{},"VisibilityTimeout":30)", count, patience.count());
    return json_items(json_member(call("ReceiveMessage", queue, members, cancel), "Messages"));
  }

  size_t attribute(const std::string& queue, std::string_view name) {
    const std::string answer =
        call("GetQueueAttributes", queue, fmt::format(R"("AttributeNames":["{}"])", name));
    const std::string text = json_text(json_member(answer, "Attributes"), name);
    size_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc())
      fail(ErrorClass::system, "{} does not answer as SQS does", client_.host());
    return number;
  }

  size_t most_bytes(const std::string& queue) {
    return std::max<size_t>(attribute(queue, "MaximumMessageSize"), 1024) / 4 * 3;
  }

  void make_queue(const std::string& name) {
    // Not cancelled, so that a queue that has been made is always known of.
    const Alarm never;
    client_.call("CreateQueue",
                 fmt::format(R"({{"QueueName":"{}"{}}})", name,
                             name.ends_with(fifo_suffix) ? R"(,"Attributes":{"FifoQueue":"true"})" : ""),
                 never);
    // SQS asks for this, before a new queue is used.
    pause_for(1s, never);
  }

  const Alarm& cancel() const { return cancel_; }

 private:
  // Every call goes to the one endpoint, whatever host the queue's URL names.
  std::optional<std::string> try_call(std::string_view action, const std::string& queue,
                                      std::string_view members, const Alarm& cancel) {
    const std::optional<std::string> url = url_of(queue, cancel);
    if (!url) return std::nullopt;
    return client_.call(
        action,
        fmt::format(R"({{"QueueUrl":{}{}{}}})", json_string(*url), members.empty() ? "" : ",", members),
        cancel);
  }

  std::optional<std::string> url_of(const std::string& queue, const Alarm& cancel) {
    if (!is_queue_name(queue)) return std::nullopt;
    std::unique_lock lock(mutex_);
    if (const auto known = urls_.find(queue); known != urls_.end()) return known->second;
    lock.unlock();
    const auto answer = client_.call("GetQueueUrl", fmt::format(R"({{"QueueName":"{}"}})", queue), cancel);
    if (!answer) return std::nullopt;
    lock.lock();
    // A worker meets a new reply queue with every run.
    if (urls_.size() > 100) urls_.clear();
    return urls_[queue] = json_text(*answer, "QueueUrl");
  }

  std::string name_;
  SqsClient client_;
  const Alarm& cancel_;
  std::mutex mutex_;
  std::map<std::string, std::string> urls_;
};

class SqsRequests final : public Requests {
 public:
  explicit SqsRequests(Sqs& sqs) : sqs_(sqs) {}

  std::optional<std::string> take(const Alarm& stop) override {
    const std::vector<std::string> messages = sqs_.receive(sqs_.name(), 1, 20s, stop);
    if (messages.empty()) return std::nullopt;
    receipt_ = receipt_of(messages[0]);
    return body_of(messages[0]);
  }

  void keep(std::chrono::seconds lease) override {
    sqs_.call("ChangeMessageVisibility", sqs_.name(),
              fmt::format(R"({},"VisibilityTimeout":{})", receipt_, lease.count()), never_);
  }
  void remove() override { sqs_.call("DeleteMessage", sqs_.name(), receipt_, never_); }
  void give_back() override { keep(0s); }

 private:
  Sqs& sqs_;
  Alarm never_;
  std::string receipt_;
};

class SqsReplies final : public Replies {
 public:
  SqsReplies(Sqs& sqs, const std::optional<std::string>& name) : sqs_(sqs), is_own_(!name) {
    address_.name = name.value_or(fmt::format("{:.50}-reply-{}", stem_of(sqs.name()), random_name()));
    if (is_own_) sqs.make_queue(address_.name);
    try {
      address_.most_bytes = sqs.most_bytes(address_.name);
    } catch (...) {
      delete_own();
      throw;
    }
  }
  ~SqsReplies() override { delete_own(); }

  const Address& address() const override { return address_; }

  std::vector<std::string> receive(std::chrono::seconds patience) override {
    std::vector<std::string> messages = sqs_.receive(address_.name, 10, patience, sqs_.cancel());
    std::string entries;
    for (size_t i = 0; i < messages.size(); ++i) {
      entries += fmt::format(R"({}{{"Id":"{}",{}}})", i == 0 ? "" : ",", i, receipt_of(messages[i]));
      messages[i] = body_of(messages[i]);
    }
    // One whose entry fails comes again, as a duplicate.
    if (!messages.empty())
      sqs_.call("DeleteMessageBatch", address_.name, fmt::format(R"("Entries":[{}])", entries));
    return messages;
  }

  bool has_backlog() override { return sqs_.attribute(sqs_.name(), "ApproximateNumberOfMessages") > 0; }

 private:
  void delete_own() const noexcept {
    try {
      if (is_own_) sqs_.call("DeleteQueue", address_.name, {}, Alarm());
    } catch (const std::exception& error) {
      note("fremote", fmt::format("the reply queue {} may be left behind: {}", address_.name, error.what()));
    }
  }

  Sqs& sqs_;
  bool is_own_;
  Address address_;
};

std::unique_ptr<Requests> Sqs::open_requests() { return std::make_unique<SqsRequests>(*this); }

std::unique_ptr<Replies> Sqs::open_replies(const std::optional<std::string>& name) {
  return std::make_unique<SqsReplies>(*this, name);
}

}  // namespace

std::unique_ptr<Broker> make_sqs(const std::string& name, const std::optional<std::string>& certificates,
                                 const Alarm& cancel) {
  if (!is_queue_name(name))
    fail_usage("in sqs://NAME, the name is up to 80 letters, digits, - and _, and may end in .fifo");
  AwsEndpoint endpoint = read_sqs_endpoint();
  if (certificates) endpoint.certificates = certificates;
  return std::make_unique<Sqs>(name, std::move(endpoint), cancel);
}

}  // namespace filter::queue
