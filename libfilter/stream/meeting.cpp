#include "libfilter/stream/meeting.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdlib>

namespace filter {
namespace {

struct Address {
  explicit Address(const std::string& name)
      : size(static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + name.size())) {
    name.copy(&address.sun_path[1], name.size());
  }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address); }

  sockaddr_un address = {AF_UNIX, {}};
  socklen_t size;
};

Descriptor make_socket() {
  return Descriptor(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

bool is_same_user(const Descriptor& socket) {
  ucred peer = {};
  socklen_t size = sizeof peer;
  return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

}  // namespace

std::string lane_name(int descriptor) {
  const char* const setting = std::getenv("SLUICE_LANE");
  struct stat pipe = {};
  rlimit descriptors = {};
  // Each buffer takes a descriptor, and the tool's own work must not run short of them.
  if ((setting != nullptr && std::string_view(setting) == "off") || fstat(descriptor, &pipe) != 0 ||
      !S_ISFIFO(pipe.st_mode) || getrlimit(RLIMIT_NOFILE, &descriptors) != 0 || descriptors.rlim_cur < 1000) {
    return "";
  }
  return fmt::format("sluice-lane-1/{}/{}", pipe.st_dev, pipe.st_ino);
}

Descriptor listen_at(const std::string& name) {
  if (name.empty()) return {};
  const Address address(name);
  Descriptor socket = make_socket();
  if (bind(socket.get(), address.get(), address.size) != 0 || listen(socket.get(), 64) != 0) return {};
  return socket;
}

Descriptor connect_to(const std::string& name) {
  if (name.empty()) return {};
  const Address address(name);
  Descriptor socket = make_socket();
  if (connect(socket.get(), address.get(), address.size) != 0 || !is_same_user(socket)) return {};
  return socket;
}

Descriptor accept_from(const Descriptor& listener) {
  while (true) {
    Descriptor socket(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!socket || is_same_user(socket)) return socket;
  }
}

}  // namespace filter
