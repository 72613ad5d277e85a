#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libfilter/io/descriptor.hpp"
#include "tools/services/queue/aws_settings.hpp"

namespace filter::queue {

// Signed calls of SQS's JSON protocol. Any number of threads may call it.
class SqsClient {
 public:
  explicit SqsClient(AwsEndpoint endpoint);
  ~SqsClient();

  const std::string& host() const { return endpoint_.host; }

  // Returns the answer, or nothing if there is no such queue. Throttling, a broken connection and the
  // server's own faults are tried again a few times. Raising `cancel` throws Cancelled.
  std::optional<std::string> call(std::string_view action, const std::string& request, const Alarm& cancel);

 private:
  class Session;

  AwsEndpoint endpoint_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Session>> idle_;  // each keeps its connection open
};

}  // namespace filter::queue
