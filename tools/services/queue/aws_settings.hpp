#pragma once

// The standard AWS_* variables, and then the profile in the two files under ~/.aws. Nothing else is asked: no
// metadata address, and no program.

#include <optional>
#include <string>

namespace filter::queue {

struct AwsCredentials {
  std::string key_id;
  std::string secret;
  std::string token;  // empty unless they are temporary
};

// Temporary ones are renewed in the file, so this is called for each request.
AwsCredentials read_aws_credentials();

struct AwsEndpoint {
  std::string url;
  std::string host;  // for messages
  std::string region;
  std::optional<std::string> certificates;
};

AwsEndpoint read_sqs_endpoint();

}  // namespace filter::queue
