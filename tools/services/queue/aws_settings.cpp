#include "tools/services/queue/aws_settings.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"
#include "tools/services/url.hpp"

namespace filter::queue {
namespace {

using Settings = std::map<std::string, std::string>;

// The first of these variables that is set and not empty.
std::string variable(std::initializer_list<const char*> names, const std::string& fallback = {}) {
  for (const char* const name : names) {
    if (const char* const value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return fallback;
}

std::string profile_name() { return variable({"AWS_PROFILE"}, "default"); }

Settings read_section(const std::string& path, const std::string& wanted) {
  Settings settings;
  std::ifstream file(path);
  bool inside = false;
  bool nested = false;
  for (std::string text; std::getline(file, text);) {
    const std::string_view line = trim(text);
    const size_t equals = line.find('=');
    if (line.starts_with('[')) {
      inside = trim(line.substr(1, line.find(']') - 1)) == wanted;
      nested = false;
    } else if (inside && equals != std::string_view::npos && line[0] != '#' && line[0] != ';') {
      // What is indented under a key without a value is for one service only.
      if (nested && text[0] != line[0]) continue;
      const std::string_view value = trim(line.substr(equals + 1));
      nested = value.empty();
      settings[folded(trim(line.substr(0, equals)))] = value;
    }
  }
  return settings;
}

Settings read_config() {
  const std::string profile = profile_name();
  return read_section(variable({"AWS_CONFIG_FILE"}, variable({"HOME"}) + "/.aws/config"),
                      profile == "default" ? profile : "profile " + profile);
}

AwsCredentials credentials_of(Settings settings) {
  return {settings["aws_access_key_id"], settings["aws_secret_access_key"], settings["aws_session_token"]};
}

}  // namespace

AwsCredentials read_aws_credentials() {
  AwsCredentials found = {variable({"AWS_ACCESS_KEY_ID"}), variable({"AWS_SECRET_ACCESS_KEY"}),
                          variable({"AWS_SESSION_TOKEN"})};
  const std::string file =
      variable({"AWS_SHARED_CREDENTIALS_FILE"}, variable({"HOME"}) + "/.aws/credentials");
  if (found.key_id.empty()) found = credentials_of(read_section(file, profile_name()));
  if (found.key_id.empty()) found = credentials_of(read_config());
  if (found.key_id.empty() || found.secret.empty()) {
    fail(ErrorClass::system,
         "there are no AWS credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or put them under "
         "[{}] "
         "in {}",
         printable(profile_name()), printable(file));
  }
  // These two go into headers.
  if (std::ranges::any_of(found.key_id + found.token, [](char c) { return c <= ' ' || c > '~'; }))
    fail(ErrorClass::system, "the AWS key id or session token has a space or a control character in it");
  return found;
}

AwsEndpoint read_sqs_endpoint() {
  Settings config = read_config();
  AwsEndpoint endpoint = {
      .url = variable({"AWS_ENDPOINT_URL_SQS", "AWS_ENDPOINT_URL"}, config["endpoint_url"]),
      .region = variable({"AWS_REGION", "AWS_DEFAULT_REGION"}, config["region"])};
  if (endpoint.region.empty() ||
      endpoint.region.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
    fail_usage("set AWS_REGION to the queue's region, such as eu-west-1");
  if (endpoint.url.empty()) {
    endpoint.url = fmt::format("https://sqs.{}.amazonaws.com{}", endpoint.region,
                               endpoint.region.starts_with("cn-") ? ".cn" : "");
  }
  const Url url(endpoint.url);
  const std::string scheme = url.part(CURLUPART_SCHEME);
  if (!url.is_valid() || (scheme != "http" && scheme != "https") ||
      endpoint.url.find('@') != std::string::npos)
    fail_usage("AWS_ENDPOINT_URL must be https://HOST[:PORT] or http://HOST[:PORT]");
  const std::string port = url.part(CURLUPART_PORT);
  endpoint.host = printable(url.part(CURLUPART_HOST)) + (port.empty() ? "" : ":" + port);
  if (const std::string bundle = variable({"AWS_CA_BUNDLE"}, config["ca_bundle"]); !bundle.empty())
    endpoint.certificates = bundle;
  return endpoint;
}

}  // namespace filter::queue
