#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "libfilter/driver/supervisor.hpp"
#include "libfilter/process/channel.hpp"

namespace filter {

// A tool's end of the control socket. A call that needs an answer throws quietly if the socket is lost.
class ControlClient final : public Supervisor {
 public:
  // Null unless a Pipeline has started this process. Once only.
  static std::unique_ptr<ControlClient> inherit();
  explicit ControlClient(Channel channel);

  const Terms& terms() const { return terms_; }
  const std::vector<std::string>& routes() const { return routes_; }
  int descriptor() const { return channel_.descriptor(); }

  Plan ready(const Readiness& readiness);
  void skipped(const std::string& route, std::span<const Reject> rejects) override;
  void committed(const Mark& mark) override;
  bool will_redo(const std::vector<std::string>& routes) override;
  void failed(const Error& error) override;
  void tallied(const std::vector<Tally>& tallies);

 private:
  void tell(std::string_view message);
  std::string ask(std::string_view message);
  std::string answer() const;

  Channel channel_;
  std::mutex mutex_;
  Terms terms_;
  std::vector<std::string> routes_;
};

}  // namespace filter
