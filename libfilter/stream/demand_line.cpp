#include "libfilter/stream/demand_line.hpp"

#include <sys/socket.h>

#include "libfilter/stream/meeting.hpp"
#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

constexpr size_t most_bytes = 16 << 10;

std::string line_name(int pipe) {
  const std::string lane = lane_name(pipe);
  return lane.empty() ? "" : lane + "/demand";
}

std::string encode(const Demand& demand) {
  WireWriter wire;
  wire.put(demand.records);
  if (!demand.fields) return wire.bytes();
  wire.put_count(demand.fields->size());
  for (const auto& [name, required] : *demand.fields) {
    wire.put_text(name);
    wire.put(static_cast<uint8_t>(required));
  }
  return wire.bytes().substr(0, wire.bytes().size() <= most_bytes ? most_bytes : sizeof demand.records);
}

Demand decode(WireReader wire) {
  Demand demand = {.records = wire.get<uint64_t>()};
  if (wire.rest().empty()) return demand;
  demand.fields.emplace();
  for (size_t count = wire.get_count(); count > 0; --count) {
    const std::string name(wire.get_text());
    demand.fields->emplace(name, wire.get<uint8_t>() != 0);
  }
  return demand;
}

}  // namespace

DemandListener::DemandListener(int pipe) : listener_(listen_at(line_name(pipe))) {}

std::optional<Demand> DemandListener::receive() const {
  const Descriptor reader = accept_from(listener_);
  // The message follows the connection at once.
  if (!reader || !is_readable(reader.get(), std::chrono::seconds(1))) return std::nullopt;
  std::array<char, most_bytes> message;
  const ssize_t size = recv(reader.get(), message.data(), message.size(), MSG_DONTWAIT);
  if (size <= 0) return std::nullopt;
  try {
    return decode(WireReader({message.data(), static_cast<size_t>(size)}));
  } catch (const Error&) {
    return std::nullopt;
  }
}

void DemandSender::tell(const Demand& demand) {
  if (demand.is_everything()) return;
  const std::lock_guard lock(mutex_);
  if (std::exchange(message_, encode(demand)) != message_) send();
}

void DemandSender::greet_writer() {
  const std::lock_guard lock(mutex_);
  has_writer_ = true;
  send();
}

void DemandSender::send() const {
  if (!has_writer_ || message_.empty()) return;
  if (const Descriptor writer = connect_to(line_name(pipe_)))
    ::send(writer.get(), message_.data(), message_.size(), MSG_NOSIGNAL);
}

}  // namespace filter
