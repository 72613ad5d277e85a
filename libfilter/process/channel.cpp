#include "libfilter/process/channel.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "libfilter/stream/wire.hpp"

namespace filter {
namespace {

bool receive_all(int socket, std::span<char> into) {
  while (!into.empty()) {
    const ssize_t got = recv(socket, into.data(), into.size(), 0);
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    if (got > 0) into = into.subspan(static_cast<size_t>(got));
  }
  return true;
}

}  // namespace

std::pair<Channel, Channel> Channel::make_pair() {
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail_errno("cannot make a control socket");
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

bool Channel::send(std::string_view message) const {
  WireWriter wire;
  wire.put_text(message);
  for (std::string_view rest = wire.bytes(); !rest.empty();) {
    const ssize_t sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) rest.remove_prefix(static_cast<size_t>(sent));
  }
  return true;
}

std::optional<std::string> Channel::receive() const {
  std::array<char, sizeof(uint32_t)> size = {};
  if (!receive_all(socket_.get(), size)) return std::nullopt;
  std::string message(load<uint32_t>(size.data()), '\0');
  if (!receive_all(socket_.get(), message)) return std::nullopt;
  return message;
}

void Channel::hang_up() const { shutdown(socket_.get(), SHUT_WR); }

}  // namespace filter
