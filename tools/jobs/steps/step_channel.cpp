#include "tools/jobs/steps/step_channel.hpp"

#include <unistd.h>

#include <array>

#include "libfilter/base/hex.hpp"
#include "libfilter/base/unicode.hpp"
#include "libfilter/stream/wire_errors.hpp"
#include "libfilter/version.hpp"
#include "tools/jobs/packing.hpp"

namespace filter {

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

// `text` is the kind, and the bytes in hexadecimal.
Message parse_message(std::string_view text) {
  std::optional<std::string> bytes = text.empty() ? std::nullopt : from_hex(text.substr(1));
  if (!bytes) fail(ErrorClass::system, "the launcher has changed what passes through it");
  return {static_cast<Message::Kind>(text[0]), std::move(*bytes)};
}

}  // namespace

Message ready_message() { return {Message::Kind::ready, std::string(version)}; }
Message to_message(const Task& task) { return {Message::Kind::task, packed(task)}; }
Message to_message(const Standing& standing) { return {Message::Kind::standing, packed(standing)}; }

Message to_message(const TaskResult& result) {
  Message message = {Message::Kind::result, packed(result, result.outcome.failure.has_value())};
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
  write_last_words(output_.get(),
                   fmt::format("{}{}{}\n", lead, static_cast<char>(message.kind), to_hex(message.bytes)));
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
