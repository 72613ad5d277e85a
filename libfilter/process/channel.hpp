#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "libfilter/io/descriptor.hpp"

namespace filter {

// Whole messages over a stream socket. One thread may send while another receives.
class Channel {
 public:
  Channel() = default;
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  static std::pair<Channel, Channel> make_pair();

  // Returns false if the other end has gone.
  bool send(std::string_view message) const;
  // Blocks. Nothing if the other end has hung up.
  std::optional<std::string> receive() const;
  // Sends nothing more, which the other end can poll for.
  void hang_up() const;

  int descriptor() const { return socket_.get(); }

 private:
  Descriptor socket_;
};

}  // namespace filter
