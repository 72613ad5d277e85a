#include "tools/jobs/steps/step_channel.hpp"

#include <unistd.h>

#include <array>
#include <charconv>

#include "libfilter/base/unicode.hpp"
#include "libfilter/stream/wire_errors.hpp"
#include "libfilter/version.hpp"
#include "tools/jobs/packing.hpp"

namespace filter {

auto members(Like<Receipt> auto& it) { return std::tie(it.kind, it.place, it.key); }
auto members(Like<Standing> auto& it) { return std::tie(it.resumed, it.total, it.mirror, it.receipts); }
auto members(Like<Placement> auto& it) { return std::tie(it.pattern, it.active); }
auto members(Like<SkipPolicy> auto& it) { return std::tie(it.limit, it.classes, it.rejects); }
auto members(Like<Visit> auto& it) { return std::tie(it.id, it.chunk, it.skip, it.mirror); }
auto members(Like<Task> auto& it) {
  return std::tie(it.kind, it.text, it.surroundings.folder, it.surroundings.variables, it.placement,
                  it.visit);
}
auto members(Like<TaskResult> auto& it) {
  return std::tie(it.outcome.stopped, it.outcome.told, it.decided, it.passed);
}

namespace {

constexpr std::string_view lead = "@sluice-step ";

template <typename... Parts>
Message packed(Message::Kind kind, const Parts&... parts) {
  WireWriter wire;
  (pack(wire, parts), ...);
  return {kind, wire.bytes()};
}

// `text` is the kind, and the bytes in hexadecimal.
Message parse_message(std::string_view text) {
  if (text.size() % 2 == 0) fail(ErrorClass::system, "the launcher has changed what passes through it");
  Message message = {static_cast<Message::Kind>(text[0])};
  for (size_t at = 1; at < text.size(); at += 2) {
    uint8_t byte = 0;
    if (std::from_chars(&text[at], &text[at] + 2, byte, 16).ptr != &text[at] + 2)
      fail(ErrorClass::system, "the launcher has changed what passes through it");
    message.bytes += static_cast<char>(byte);
  }
  return message;
}

}  // namespace

Message ready_message() { return {Message::Kind::ready, std::string(version)}; }
Message to_message(const Task& task) { return packed(Message::Kind::task, task); }
Message to_message(const Standing& standing) { return packed(Message::Kind::standing, standing); }

Message to_message(const TaskResult& result) {
  Message message = packed(Message::Kind::result, result, result.outcome.failure.has_value());
  WireWriter wire;
  if (result.outcome.failure) put_error(wire, *result.outcome.failure);
  message.bytes += wire.bytes();
  return message;
}

Task to_task(const Message& message) {
  WireReader wire(message.bytes);
  return unpacked<Task>(wire);
}

Standing to_standing(const Message& message) {
  WireReader wire(message.bytes);
  return unpacked<Standing>(wire);
}

TaskResult to_result(const Message& message) {
  WireReader wire(message.bytes);
  auto result = unpacked<TaskResult>(wire);
  if (unpacked<bool>(wire)) result.outcome.failure = get_error(wire);
  return result;
}

void StepChannel::send(const Message& message) const {
  std::string line = std::string(lead) + static_cast<char>(message.kind);
  for (const char byte : message.bytes)
    fmt::format_to(std::back_inserter(line), "{:02x}", static_cast<uint8_t>(byte));
  write_last_words(output_.get(), line + '\n');
}

std::vector<Message> StepChannel::receive() {
  std::array<char, 1 << 16> block;
  const ssize_t size = read(input_.get(), block.data(), block.size());
  if (size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN)) input_ = {};
  if (size <= 0) return {};
  pending_.append(block.data(), size);

  std::vector<Message> messages;
  size_t start = 0;
  for (size_t end = pending_.find('\n', pending_.size() - size); end != std::string::npos;
       end = pending_.find('\n', start)) {
    const std::string_view line = std::string_view(pending_).substr(start, end - start);
    if (const size_t found = line.find(lead); found != std::string_view::npos) {
      messages.push_back(parse_message(trim(line.substr(found + lead.size()))));
    } else {
      print_message(line);
    }
    start = end + 1;
  }
  pending_.erase(0, start);
  return messages;
}

}  // namespace filter
