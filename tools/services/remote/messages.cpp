#include "tools/services/remote/messages.hpp"

#include <zstd.h>

#include <algorithm>

#include "libfilter/io/compression.hpp"
#include "libfilter/stream/wire_errors.hpp"

namespace filter::remote {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view request_line = "sluice-request 1\n";
constexpr std::string_view reply_line = "sluice-reply 1\n";

// Under the least limit that a broker has, and well over the head of a reply.
constexpr uint32_t least_reply_bytes = 256;

WireReader after_line(std::string_view message, std::string_view line) {
  if (!message.starts_with(line)) fail_damaged();
  return WireReader(message.substr(line.size()));
}

std::string join(std::string_view line, const WireWriter& head, std::string_view rest) {
  return std::string(line).append(head.bytes()).append(rest);
}

}  // namespace

bool is_ours(std::string_view message) {
  return message.starts_with(request_line) || message.starts_with(reply_line);
}

std::string Request::encode() const {
  WireWriter wire;
  wire.put(run);
  wire.put(number);
  wire.put_text(reply_queue);
  wire.put(most_reply_bytes);
  wire.put(static_cast<uint32_t>(pulse.count()));
  wire.put_array(std::vector(terms.skippable.begin(), terms.skippable.end()));
  wire.put_text(terms.now);
  return join(request_line, wire, records);
}

Request Request::decode(std::string_view message) {
  WireReader wire = after_line(message, request_line);
  Request request = {wire.get<uint64_t>(), wire.get<uint64_t>(), std::string(wire.get_text()),
                     std::max(wire.get<uint32_t>(), least_reply_bytes),
                     std::clamp<std::chrono::milliseconds>(1ms * wire.get<uint32_t>(), 50ms, 5s)};
  for (size_t count = wire.get_count(); count > 0; --count)
    request.terms.skippable.insert(wire.get_choice(ErrorClass::command));
  request.terms.now = wire.get_text();
  // It goes into the environment of the pipeline.
  if (request.terms.now.size() > 20 || request.terms.now.find_first_not_of("0123456789") != std::string::npos)
    fail_damaged();
  request.records = wire.rest();
  return request;
}

std::string Reply::encode() const {
  WireWriter wire;
  wire.put(run);
  wire.put(number);
  wire.put(attempt);
  wire.put(kind);
  wire.put(part);
  wire.put(parts);
  return join(reply_line, wire, bytes);
}

Reply Reply::decode(std::string_view message) {
  WireReader wire = after_line(message, reply_line);
  const Reply reply = {
      wire.get<uint64_t>(), wire.get<uint64_t>(), wire.get<uint64_t>(), wire.get_choice(Kind::part),
      wire.get<uint32_t>(), wire.get<uint32_t>(), wire.rest()};
  if (reply.kind == Kind::part && (reply.part >= reply.parts || reply.bytes.empty())) fail_damaged();
  return reply;
}

std::string Answer::encode() const {
  WireWriter wire;
  wire.put_text(worker);
  wire.put_text(outcome.messages);
  put_rejects(wire, outcome.skipped);
  wire.put<uint8_t>(outcome.failure ? 1 : 0);
  if (outcome.failure) put_error(wire, *outcome.failure);
  return pack(join({}, wire, outcome.records));
}

Answer Answer::decode(std::string_view bytes) {
  std::string plain = unpack(bytes);
  WireReader wire(plain);
  Answer answer = {std::string(wire.get_text())};
  answer.outcome.messages = wire.get_text();
  answer.outcome.skipped = get_rejects(wire);
  if (wire.get<uint8_t>() != 0) answer.outcome.failure = get_error(wire);
  plain.erase(0, plain.size() - wire.rest().size());
  answer.outcome.records = std::move(plain);
  return answer;
}

std::string pack(std::string_view bytes) {
  Bytes packed;
  compress(bytes, Compression::zstd, 1, packed);
  return std::string(packed.view());
}

std::string unpack(std::string_view packed) {
  // The codes for "unknown" and "not zstd" are large too.
  const unsigned long long size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > most_unpacked_bytes) {
    fail(ErrorClass::system, "a message is damaged, or unpacks to over {} MiB, which is the limit",
         most_unpacked_bytes >> 20);
  }
  std::string plain(size, '\0');
  if (ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size()) != size) fail_damaged();
  return plain;
}

}  // namespace filter::remote
